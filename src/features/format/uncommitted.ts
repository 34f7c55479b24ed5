import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../../lib/system/git';
import type { Variables } from '../../lib/system/variables';

const TIMEOUT_MS = 5_000;

/**
 * Leaves out the files that are as git has them. A checkout or a pull changes many files, and none of them is
 * Claude's work. Outside a repository, all files stay.
 */
export async function uncommitted(files: readonly string[], root: string, env: Variables): Promise<readonly string[]> {
  if (files.length === 0 || !existsSync(join(root, '.git'))) return files;
  const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const result = await runGit(root, status, { env, timeoutMs: TIMEOUT_MS });
  if (!result || (result.code !== 0 && !result.timedOut)) return files;
  const entries = String(result.stdout).split('\0');
  // On macOS git composes accents, whichever way the disk has them.
  const changed = new Set(entries.map((entry) => join(root, entry.slice('XY '.length)).normalize()));
  return files.filter((file) => changed.has(file.normalize()));
}
