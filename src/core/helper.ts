import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { RELAYED_VARIABLES } from '../agents/claude/environment';
import { HELPER_NAME, type HelperShell } from '../agents/claude/own-handlers';
import { readUserFile, writeUserFile } from '../lib/system/user-file';
import { quoteForShell } from '../lib/text/quote';
import { appFile, entryFile, prepareDataFolder } from '../store/locations';
import { HELPER_WAIT_SECONDS } from './deadlines';

const forwardSlashes = (path: string): string => (process.platform === 'win32' ? path.replaceAll('\\', '/') : path);

function bashHelper(): string {
  const values: Record<string, string> = {
    RUNTIME: quoteForShell(forwardSlashes(process.execPath)),
    ENTRY: quoteForShell(forwardSlashes(entryFile('once'))),
    VARIABLES: RELAYED_VARIABLES.join(' '),
    WAIT_SECONDS: String(HELPER_WAIT_SECONDS),
  };
  const template = readFileSync(appFile('assets', HELPER_NAME.bash), 'utf8');
  return template.replace(/@([A-Z_]+)@/g, (placeholder, name: string) => values[name] ?? placeholder);
}

/** For Windows without Git Bash: the relay is the one written in TypeScript. */
function batchHelper(): string {
  const [runtime, entry] = [process.execPath, entryFile('relay')].map((path) => `"${path.replaceAll('%', '%%')}"`);
  return [
    '@echo off',
    'chcp 65001 >nul',
    'set ELECTRON_RUN_AS_NODE=1',
    'set NODE_OPTIONS=',
    `if exist ${runtime} ${runtime} ${entry} "%~dp0." %1 2>nul && exit /b 0`,
    'if "%1"=="SessionStart" echo {"systemMessage":"Hooktray cannot run: it was moved, removed or damaged. Start it once to repair it."}',
    'exit /b 0',
    '',
  ].join('\r\n');
}

const HELPER_TEXT: Record<HelperShell, () => string> = { bash: bashHelper, powershell: batchHelper };

/** Points the helper at this copy of Hooktray, which is how it survives a move or an upgrade. */
export async function writeHelper(data: string, shell: HelperShell): Promise<void> {
  prepareDataFolder(data);
  const file = join(data, HELPER_NAME[shell]);
  await writeUserFile(file, readUserFile(file), HELPER_TEXT[shell]());
  rmSync(join(data, 'warned'), { recursive: true, force: true });
}
