import { join } from 'node:path';
import { escapeMarkup } from '../../lib/text/quote';
import { APP_ID } from './app-id';

/** A file that makes the system run a command at login. */
export interface LoginFile {
  path(home: string, env: NodeJS.ProcessEnv): string;
  text(command: string[]): string;
}

/** The Desktop Entry specification escapes an argument twice: once for the command line, once as a string value. */
function execArgument(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

const autostartEntry: LoginFile = {
  path: (home, env) => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'autostart', 'hooktray.desktop'),
  text: (command) =>
    `[Desktop Entry]\nType=Application\nName=Hooktray\nExec=${command.map(execArgument).join(' ')}\nTerminal=false\n`,
};

/** Not macOS's login item, which takes no arguments and needs a signed app. */
const launchAgent: LoginFile = {
  path: (home) => join(home, 'Library', 'LaunchAgents', `${APP_ID}.plist`),
  text: (command) => `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>${APP_ID}</string>
  <key>ProgramArguments</key><array>${command.map((word) => `<string>${escapeMarkup(word)}</string>`).join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`,
};

/** Windows has none: there Electron writes to the registry. */
export const LOGIN_FILES: Partial<Record<NodeJS.Platform, LoginFile>> = { linux: autostartEntry, darwin: launchAgent };
