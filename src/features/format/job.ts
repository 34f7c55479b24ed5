import { type RunResult, runProgram } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';
import type { Failure } from './types';

/** One file for one tool. */
export interface Job {
  file: string;
  source: string;
  /** Where the tool's configuration is, and so where a person would run it. */
  folder: string;
  root: string;
  program: string;
  env: Variables;
  timeoutMs: number;
  onStart?(pid: number): void;
}

/** A tool never writes the file. It gives the new text, which is the source itself for a file that it ignores. */
export type Result = { text: string } | { outcome: 'syntax' | 'unsuitable' | Failure; message: string };

export const NOT_FOR_CMD: Result = {
  outcome: 'unsuitable',
  message: 'The formatter runs through cmd.exe, which would act on a character in this path, such as %.',
};

export function runTool(job: Job, args: readonly string[], cwd: string = job.folder): Promise<RunResult> {
  const { program, env, timeoutMs, source, onStart } = job;
  return runProgram(program, args, { cwd, env, timeoutMs, input: source, onStart });
}

/** `syntaxError` tells the tool's complaint about the file from trouble of its own. */
export function failureOf({ code, stdout, stderr, timedOut }: RunResult, syntaxError?: RegExp): Result {
  const message = stderr.trim() || stdout.trim() || `Exit code ${code}.`;
  if (timedOut) return { outcome: 'timeout', message };
  // 127 is the shell's, and env's, "not found".
  if (code === 127) return { outcome: 'missing', message };
  return { outcome: code !== null && syntaxError?.test(message) ? 'syntax' : 'crashed', message };
}

/** Several tools print nothing at all for a file that they ignore, which must not empty it. */
export function printedResult(job: Job, ran: RunResult, syntaxError?: RegExp): Result {
  if (ran.code !== 0) return failureOf(ran, syntaxError);
  return { text: ran.stdout.trim() === '' && job.source.trim() !== '' ? job.source : ran.stdout };
}
