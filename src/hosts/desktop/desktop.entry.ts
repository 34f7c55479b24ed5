import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { app } from 'electron';
import { findLocations, prepareDataFolder } from '../../store/locations';
import { displayFlags, variablesOfFlags } from '../launch-flags';
import { APP_ID } from './app-id';
import { declareOrigin } from './app-origin';
import { offerMoveToApplications } from './move-offer';
import { isPassingPlace } from './passing-place';
import { startTrayApp } from './tray-app';

Object.assign(process.env, variablesOfFlags(process.argv));
const { data } = findLocations();
prepareDataFolder(data);
// The single-instance lock lives in this folder, so there is one app for each data folder.
app.setPath('userData', join(data, 'electron'));

if (displayFlags().length > 0) {
  // Not `app.relaunch`: on Linux it takes away the privileges that Chromium's setuid sandbox needs to start.
  spawn(process.execPath, [...process.argv.slice(1), ...displayFlags()], { detached: true, stdio: 'ignore' });
  app.exit();
} else if (process.platform === 'darwin' && app.isPackaged && isPassingPlace(process.execPath)) {
  app.whenReady().then(offerMoveToApplications);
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
