import { join } from 'node:path';
import { app } from 'electron';
import { findLocations, prepareDataFolder } from '../store/locations';
import { declareOrigin } from './app-origin';
import { startTrayApp } from './tray-app';

/** The same as `appId` in electron-builder.yml. Windows shows notifications only under an installed app's id. */
const APP_ID = 'app.hooktray';
const X11_FLAG = '--ozone-platform=x11';

/** Wayland gives an app no way to stay on top, show without focus or place itself. XWayland does. */
function prefersXWayland(): boolean {
  const isChosen = process.argv.some((argument) => argument.startsWith('--ozone-platform'));
  return process.platform === 'linux' && Boolean(process.env.WAYLAND_DISPLAY && process.env.DISPLAY) && !isChosen;
}

const { data } = findLocations();
prepareDataFolder(data);
// The single-instance lock lives in this folder, so there is one app for each data folder.
app.setPath('userData', join(data, 'electron'));

if (prefersXWayland()) {
  app.relaunch({ args: [...process.argv.slice(1), X11_FLAG] });
  app.exit();
} else if (!app.requestSingleInstanceLock()) {
  app.exit();
} else {
  // Text and tables need no GPU, and its process would cost more memory than the rest of the app.
  app.disableHardwareAcceleration();
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  app.dock?.hide();
  declareOrigin();
  app.whenReady().then(() => startTrayApp(data));
}
