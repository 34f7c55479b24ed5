import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { app } from 'electron';
import { displayFlags, sandboxFlags } from '../store/launch-flags';
import { entryFile, findLocations, prepareDataFolder } from '../store/locations';
import { declareOrigin } from './app-origin';
import { startTrayApp } from './tray-app';

/** The same as `appId` in electron-builder.yml. Windows shows notifications only under an installed app's id. */
const APP_ID = 'app.hooktray';

/** A Linux package puts this very program on PATH, so `hooktray log` must reach the command line. */
function isCommand(): boolean {
  return app.isPackaged && /^(?:[a-z]+|-h|--help|-V|--version)$/.test(process.argv[1] ?? '');
}

if (isCommand()) {
  const args = process.argv.slice(1).filter((argument) => !sandboxFlags().includes(argument));
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const { status } = spawnSync(process.execPath, [entryFile('cli'), ...args], {
    env,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}

const { data } = findLocations();
prepareDataFolder(data);
// The single-instance lock lives in this folder, so there is one app for each data folder.
app.setPath('userData', join(data, 'electron'));

if (displayFlags().length > 0) {
  // Not `app.relaunch`: on Linux it takes away the privileges that Chromium's setuid sandbox needs to start.
  spawn(process.execPath, [...process.argv.slice(1), ...displayFlags()], { detached: true, stdio: 'ignore' });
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
