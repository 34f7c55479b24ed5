import { relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { type Job, printedResult, type Result, runOnCopy, runTool } from './job';
import type { OwnCommand } from './settings';

/** Nothing is known of the program, so a message that points at a line counts as a syntax error. */
const POINTS_AT_A_LINE = /:\d+:\d+|\bline \d+|\(\d+:\d+\)|syntax ?error|parse error/i;
const NOT_RUNNABLE = 126;

/** The first command whose glob matches wins. */
export function commandFinder(commands: readonly OwnCommand[], root: string): (file: string) => OwnCommand | undefined {
  const matchers = commands.map(({ glob }) => picomatch(glob, { dot: true, basename: !glob.includes('/') }));
  return (file) => commands[matchers.findIndex((matches) => matches(relative(root, file).replaceAll(sep, '/')))];
}

/** `job.program` is the shell. The path reaches it as an argument, never as part of the script. */
export async function runOwnCommand({ command, filter }: OwnCommand, job: Job): Promise<Result> {
  const script = command.replace(/(["']?)\{file\}\1/g, () => '"$1"');
  const argsFor = (path: string): string[] => ['-c', script, 'sh', path];
  const ran = await (filter ? runTool(job, argsFor(job.file)) : runOnCopy(job, argsFor));
  // Codes above 127 are the shell's word for a signal.
  const code = ran.code === NOT_RUNNABLE || Number(ran.code) > 127 ? null : ran.code;
  return printedResult(job, { ...ran, code }, POINTS_AT_A_LINE);
}
