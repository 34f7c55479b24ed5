import { type BrowserWindow, type Rectangle, screen } from 'electron';
import type { WindowPush } from '../api/contract/bridge';
import { createWindow, pushTo } from './windows';

const WIDTH = 560;
const MARGIN = 16;

/** The permission popup. It is loaded at start and kept hidden, so that a request only has to show it. */
export class Popup {
  private readonly window: BrowserWindow;
  private isVisible = false;

  constructor(
    onDismiss: () => void,
    private readonly onVisibility: (isVisible: boolean) => void,
  ) {
    this.window = createWindow('popup.html', {
      ...{ width: WIDTH, height: 300, frame: false, resizable: false, skipTaskbar: true, alwaysOnTop: true },
      ...{ minimizable: false, maximizable: false, fullscreenable: false, acceptFirstMouse: true },
      ...(process.platform === 'darwin' && { type: 'panel' }),
      webPreferences: { backgroundThrottling: false },
    });
    this.window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
    this.window.on('close', (event) => {
      event.preventDefault();
      onDismiss();
    });
  }

  fit(contentHeight: number): void {
    const isWanted = contentHeight > 0;
    if (isWanted) this.window.setBounds(this.boundsFor(contentHeight));
    if (isWanted === this.isVisible) return;
    this.isVisible = isWanted;
    if (isWanted) {
      this.window.showInactive();
      // X11 window managers forget this whenever the window is hidden.
      this.window.setAlwaysOnTop(true, 'pop-up-menu');
    } else this.window.hide();
    this.onVisibility(isWanted);
  }

  focus(): void {
    if (this.isVisible) this.window.focus();
  }

  push(push: WindowPush): void {
    pushTo(this.window.webContents, push);
  }

  destroy(): void {
    this.window.destroy();
  }

  /** It grows upwards, so that its buttons stay where they are, even after the person has moved it. */
  private boundsFor(contentHeight: number): Rectangle {
    const now = this.window.getBounds();
    const { workArea } = this.isVisible
      ? screen.getDisplayMatching(now)
      : screen.getDisplayNearestPoint(screen.getCursorScreenPoint());
    // Windows stacks its own notifications in the right corner, above every window.
    const usualRight = workArea.x + (process.platform === 'win32' ? WIDTH + MARGIN : workArea.width - MARGIN);
    const corner = this.isVisible
      ? { right: now.x + now.width, bottom: now.y + now.height }
      : { right: usualRight, bottom: workArea.y + workArea.height - MARGIN };
    const height = Math.ceil(Math.min(contentHeight, workArea.height - 2 * MARGIN));
    return { x: corner.right - WIDTH, y: Math.max(workArea.y, corner.bottom - height), width: WIDTH, height };
  }
}
