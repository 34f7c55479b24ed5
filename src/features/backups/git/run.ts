import { readGit } from '../../../lib/system/git';
import { programEnvironment } from '../../../lib/system/programs';
import type { RunOptions } from '../../../lib/system/run-program';
import type { Vault } from '../store/vault';

/**
 * What git prints, or undefined if it fails. It is the git that the project's session would run, and in a command of
 * the command line this process's own.
 */
export function git(
  vault: Vault,
  repository: string,
  words: string[],
  options?: Pick<RunOptions, 'input' | 'maxOutputBytes'>,
): Promise<Buffer | undefined> {
  const variables = vault.variablesAt(repository);
  const env = variables && programEnvironment({ PATH: process.env.PATH, ...variables }, vault.locations.home);
  return readGit(repository, words, { ...options, env });
}

export async function gitLines(vault: Vault, repository: string, ...words: string[]): Promise<string[] | undefined> {
  return (await git(vault, repository, words))?.toString().split('\n').filter(Boolean);
}
