import { BrowserWindow, dialog, type IpcMainInvokeEvent, ipcMain, shell } from 'electron';
import type { CallResult } from '../../core/api/contract';
import type { Handlers } from '../../core/api/handlers';
import { invoker } from '../../core/api/invoke';
import { ORIGIN } from './app-origin';
import { desktopCalls } from './calls';
import { CALL_CHANNEL } from './channels';
import type { EngineLink } from './engine-link';
import type { Hotkeys } from './hotkeys';
import { setStartAtLogin, startsAtLogin } from './login-item';
import { openMainWindow } from './main-window';
import type { Popup } from './popup';

export interface Desktop {
  engine: EngineLink;
  popup: Popup;
  hotkeys: Hotkeys;
  /** Tells the tray and the windows that something only the main process knows has changed. */
  changed(): void;
  onFault(error: unknown): void;
}

const desktopHandlers: Handlers<typeof desktopCalls, Desktop & { window: BrowserWindow }> = {
  'desktop.pickPath': async ({ window }, { kind, defaultPath }) => {
    if (kind === 'save') return (await dialog.showSaveDialog(window, { defaultPath })).filePath || null;
    const { filePaths } = await dialog.showOpenDialog(window, {
      defaultPath,
      properties: [kind === 'file' ? 'openFile' : 'openDirectory', 'showHiddenFiles'],
    });
    return filePaths[0] ?? null;
  },
  'desktop.revealPath': (_, { path }) => shell.showItemInFolder(path),
  'desktop.fitPopup': ({ popup }, { height }) => popup.fit(height),
  'desktop.openWindow': (_, link) => openMainWindow(link),
  'desktop.status': ({ hotkeys }) => ({ startsAtLogin: startsAtLogin(), unusableHotkeys: hotkeys.unusable }),
  'desktop.setStartAtLogin': ({ changed }, { enabled }) => {
    setStartAtLogin(enabled);
    changed();
  },
};

const callDesktop = invoker(desktopCalls, desktopHandlers, ({ onFault }, _name, error) => onFault(error));

function ownWindowOf({ sender, senderFrame }: IpcMainInvokeEvent): BrowserWindow | null {
  const isOwnPage = senderFrame?.parent === null && senderFrame.url.startsWith(`${ORIGIN}/`);
  return isOwnPage ? BrowserWindow.fromWebContents(sender) : null;
}

/** The only IPC handler: it answers the top frame of Hooktray's own pages and nothing else. */
export function answerWindows(desktop: Desktop): void {
  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown): Promise<CallResult> => {
    const window = ownWindowOf(event);
    if (!window || typeof name !== 'string') throw new Error('Refused');
    return name.startsWith('desktop.')
      ? callDesktop({ ...desktop, window }, name, input)
      : desktop.engine.invoke(name, input);
  });
}
