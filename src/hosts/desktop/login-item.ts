import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { app } from 'electron';
import { appFile } from '../../store/locations';
import { folderFlags, HIDDEN_FLAG, sandboxFlags } from '../launch-flags';
import { LOGIN_FILES } from './login-files';

const loginFile = LOGIN_FILES[process.platform];

/** Unquoted: on Windows, Electron quotes each of them itself. */
const launchArguments = (): string[] => [
  ...sandboxFlags(),
  ...(app.isPackaged ? [] : [appFile()]),
  ...folderFlags(process.env),
  HIDDEN_FLAG,
];

export function startsAtLogin(): boolean {
  if (loginFile) return existsSync(loginFile.path(homedir(), process.env));
  return app.getLoginItemSettings({ args: launchArguments() }).openAtLogin;
}

export function setStartAtLogin(enabled: boolean): void {
  if (!loginFile) {
    app.setLoginItemSettings({ args: launchArguments(), openAtLogin: enabled });
    return;
  }
  const path = loginFile.path(homedir(), process.env);
  if (enabled) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, loginFile.text([process.execPath, ...launchArguments()]));
  } else rmSync(path, { force: true });
}
