import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { cmdArguments, survivesCmd, systemProgram } from '../../lib/system/cmd-exe';
import { findShell } from '../../lib/system/programs';
import type { RunResult } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';
import { splitPatterns } from '../../lib/text/pattern-list';
import { runOnCopy } from './copy';
import { type Job, NOT_FOR_CMD, printedResult, type Result, runTool } from './job';
import type { OwnCommand } from './settings';

/** Nothing is known of the program, so a message that points at a line counts as a syntax error. */
const POINTS_AT_A_LINE = /:\d+:\d+|\bline \d+|\(\d+:\d+\)|syntax ?error|parse error/i;
const PLACEHOLDER = /(["']?)\{file\}\1/g;
const NOT_RUNNABLE = 126;
const NOT_FOUND = 127;
const NOT_FOUND_BY_CMD = 9009;

/** As in a path rule of the guard: a name matches in every folder, and a folder covers what is in it. */
function globsOf(list: string, root: string): string[] {
  return splitPatterns(list).flatMap((pattern) => {
    if (pattern.startsWith('!')) return pattern.includes('/') ? pattern : `!**/${pattern.slice(1)}`;
    const path = pattern.replace(/\/$/, '').replace(/^~(?=\/)/, homedir);
    const fromRoot = isAbsolute(path) ? relative(root, path).replaceAll(sep, '/') || '**' : path;
    const glob = path.includes('/') ? fromRoot : `**/${path}`;
    // `*.js` names a type of file, and not a folder such as next.js.
    return /\*\.[^/]*$/.test(pattern) ? glob : [glob, `${glob}/**`];
  });
}

/** The first command whose glob matches wins. */
export function commandFinder(commands: readonly OwnCommand[], root: string): (file: string) => OwnCommand | undefined {
  const matchers = commands.map(({ glob }) => picomatch(globsOf(glob, root), { dot: true }));
  return (file) => commands[matchers.findIndex((matches) => matches(relative(root, file).replaceAll(sep, '/')))];
}

/** Windows without Git has only cmd.exe. */
export const shellFor = (env: Variables): string => findShell('sh', env) ?? systemProgram('cmd.exe');

const isCmd = ({ program }: Job): boolean => program === systemProgram('cmd.exe');

function losesName(command: string, job: Job): boolean {
  if (process.platform !== 'win32' || command.search(PLACEHOLDER) < 0) return false;
  // Git Bash hands a batch file its arguments without quotes.
  return isCmd(job) ? !survivesCmd(job.file) : /\.(cmd|bat)\b/i.test(command) && /[%&^]/.test(job.file);
}

/** The path is never part of the script. Nor is it an argument, in which Git Bash would expand quotes and brackets. */
function runInShell(command: string, job: Job): Promise<RunResult> {
  const script = (path: string): string => command.replace(PLACEHOLDER, () => path);
  const args = isCmd(job) ? cmdArguments(script('"%HOOKTRAY_FILE%"')) : ['-c', script('"$HOOKTRAY_FILE"')];
  return runTool({ ...job, env: { ...job.env, HOOKTRAY_FILE: job.file } }, args);
}

/** `job.program` is the shell. */
export async function runOwnCommand({ command, filter }: OwnCommand, job: Job): Promise<Result> {
  if (losesName(command, job)) return NOT_FOR_CMD;
  const ran = await (filter ? runInShell(command, job) : runOnCopy(job, (onCopy) => runInShell(command, onCopy)));
  const code = ran.code === NOT_FOUND_BY_CMD ? NOT_FOUND : ran.code;
  // Codes above 127 are the shell's word for a signal.
  const isCrash = code === NOT_RUNNABLE || Number(code) > NOT_FOUND;
  return printedResult(job, { ...ran, code: isCrash ? null : code }, POINTS_AT_A_LINE);
}
