import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { HIDDEN_FLAG, sandboxFlags } from '../store/launch-flags';
import { appFile } from '../store/locations';
import { Problem } from '../text/problem';
import { autostartEntry } from './autostart-entry';

const autostartFile = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'hooktray.desktop');

const launchArguments = (): string[] => [...sandboxFlags(), ...(app.isPackaged ? [] : [appFile()]), HIDDEN_FLAG];

/** Windows joins these into one command line, where a path needs quotes. macOS ignores them. */
const loginOptions = (): { args: string[] } => ({
  args: launchArguments().map((argument) => (argument.includes(' ') ? `"${argument}"` : argument)),
});

export function startsAtLogin(): boolean {
  return process.platform === 'linux'
    ? existsSync(autostartFile())
    : app.getLoginItemSettings(loginOptions()).openAtLogin;
}

export function setStartAtLogin(enabled: boolean): void {
  if (process.platform === 'darwin' && !app.isPackaged && enabled) {
    throw new Problem(
      'On macOS only the packaged app can start at login.',
      '在 macOS 上，只有打包后的应用才能在登录时启动。',
    );
  }
  if (process.platform !== 'linux') app.setLoginItemSettings({ ...loginOptions(), openAtLogin: enabled });
  else if (!enabled) rmSync(autostartFile(), { force: true });
  else {
    const data = process.env.HOOKTRAY_HOME;
    const claude = process.env.CLAUDE_CONFIG_DIR;
    const variables = [...(data ? [`HOOKTRAY_HOME=${data}`] : []), ...(claude ? [`CLAUDE_CONFIG_DIR=${claude}`] : [])];
    const command = [...(variables.length > 0 ? ['env', ...variables] : []), process.execPath, ...launchArguments()];
    mkdirSync(dirname(autostartFile()), { recursive: true });
    writeFileSync(autostartFile(), autostartEntry(command));
  }
}

export function wasStartedHidden(): boolean {
  return (
    process.argv.includes(HIDDEN_FLAG) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  );
}
