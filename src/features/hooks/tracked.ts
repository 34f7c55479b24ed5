import { basename, dirname } from 'node:path';
import { readGit } from '../../lib/system/git';
import { followLinks } from '../../lib/system/user-file';

const TIMEOUT_MS = 5_000;

/** Whether git tracks the file, or the one that it links to in a dotfiles repository. */
export async function isTracked(path: string): Promise<boolean> {
  const file = followLinks(path);
  const words = ['--literal-pathspecs', 'ls-files', '--error-unmatch', '--', basename(file)];
  return (await readGit(dirname(file), words, { timeoutMs: TIMEOUT_MS })) !== undefined;
}
