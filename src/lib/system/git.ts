import { findProgram } from './programs';
import { type RunOptions, type RunResult, runForBytes } from './run-program';

const MAX_OUTPUT_BYTES = 2 ** 30;
/** A repository's settings could name programs to run, and a partial clone would fetch what it lacks. */
const SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'log.showSignature=false',
  'protocol.allow=never',
].flatMap((setting) => ['-c', setting]);

/** Runs the git on the given environment's PATH, or on this process's own. Undefined if there is none. */
export async function runGit(
  cwd: string,
  words: string[],
  { env = process.env, maxOutputBytes = MAX_OUTPUT_BYTES, ...options }: RunOptions = {},
): Promise<RunResult<Buffer> | undefined> {
  // Given a bare name, Windows would run a git.exe that lies in the project.
  const program = findProgram('git', { PATH: env.PATH ?? '' });
  if (program === undefined) return undefined;
  return runForBytes(program, [...SETTINGS, ...words], { cwd, env, maxOutputBytes, waitsForPipes: true, ...options });
}

/** What git prints, or undefined if it fails. */
export async function readGit(cwd: string, words: string[], options?: RunOptions): Promise<Buffer | undefined> {
  const result = await runGit(cwd, words, options);
  return result?.code === 0 ? result.stdout : undefined;
}
