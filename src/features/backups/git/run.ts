import { findProgram, programEnvironment } from '../../../lib/system/programs';
import { runForBytes } from '../../../lib/system/run-program';
import type { Vault } from '../store/vault';

const MAX_OUTPUT_BYTES = 2 ** 30;
/** A repository's settings could name programs to run, and a partial clone would fetch what it lacks. */
const SETTINGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '-c', 'protocol.allow=never'];

interface Options {
  input?: string | Buffer;
  maxOutputBytes?: number;
}

/**
 * What git prints, or undefined if it fails. It is the git that the project's session would run, and in a command of
 * the command line this process's own.
 */
export async function git(
  vault: Vault,
  repository: string,
  words: string[],
  { input, maxOutputBytes = MAX_OUTPUT_BYTES }: Options = {},
): Promise<Buffer | undefined> {
  const variables = vault.variablesAt(repository);
  const env = variables
    ? programEnvironment({ PATH: process.env.PATH, ...variables }, vault.locations.home)
    : process.env;
  // Given a bare name, Windows would run a git.exe that lies in the project.
  const program = findProgram('git', { PATH: env.PATH ?? '' });
  if (program === undefined) return undefined;
  const options = { cwd: repository, env, input, maxOutputBytes, waitsForPipes: true };
  const { code, stdout } = await runForBytes(program, [...SETTINGS, ...words], options);
  return code === 0 ? stdout : undefined;
}

export async function gitLines(vault: Vault, repository: string, ...words: string[]): Promise<string[] | undefined> {
  return (await git(vault, repository, words))?.toString().split('\n').filter(Boolean);
}
