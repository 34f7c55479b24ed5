import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme, type WebContents } from 'electron';
import type { WindowPush } from '../../core/api/bridge';
import { appFile } from '../../store/locations';
import { ORIGIN } from './app-origin';
import { PUSH_CHANNEL } from './channels';

const RELOAD_DELAY_MS = 500;

/** Every window is made here, so every window is sandboxed. */
export function createWindow(page: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    show: false,
    icon: appFile('assets', 'icons', 'window.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18181c' : '#ffffff',
    ...options,
    webPreferences: {
      ...options.webPreferences,
      preload: appFile('out', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.on('render-process-gone', () => {
    setTimeout(() => window.isDestroyed() || window.webContents.reload(), RELOAD_DELAY_MS);
  });
  // Closing a window that is still loading rejects this, and is no fault.
  window.loadURL(`${ORIGIN}/${page}`).catch(() => {});
  return window;
}

export function pushTo(contents: WebContents, push: WindowPush): void {
  if (!contents.isDestroyed()) contents.send(PUSH_CHANNEL, push);
}

export function pushToAll(push: WindowPush): void {
  for (const window of BrowserWindow.getAllWindows()) pushTo(window.webContents, push);
}
