import { app, type BrowserWindow } from 'electron';
import type { ViewLink } from '../features/inbox/types';
import { createWindow, pushTo } from './windows';

let current: BrowserWindow | undefined;
let size = { width: 1120, height: 720 };

function create(link: ViewLink | undefined): BrowserWindow {
  const place = link ? `#${new URLSearchParams({ view: link.view, ...link.params })}` : '';
  const window = createWindow(`index.html${place}`, { ...size, minWidth: 760, minHeight: 480, autoHideMenuBar: true });
  window.once('ready-to-show', () => bringUp(window));
  // Destroyed, not hidden: a closed window costs no memory while the tray stays.
  window.on('close', () => {
    const { width, height } = window.getNormalBounds();
    size = { width, height };
    current = undefined;
  });
  return window;
}

function bringUp(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  // An app with no Dock icon is not activated by showing a window.
  if (process.platform === 'darwin') app.focus({ steal: true });
}

export function openMainWindow(link?: ViewLink): void {
  if (!current) {
    current = create(link);
    return;
  }
  const { webContents } = current;
  if (link && webContents.isLoading())
    webContents.once('did-finish-load', () => pushTo(webContents, { type: 'navigate', link }));
  else if (link) pushTo(webContents, { type: 'navigate', link });
  bringUp(current);
}
