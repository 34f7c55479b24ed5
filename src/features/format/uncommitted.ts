import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../lib/system/programs';
import { runProgram } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';

const TIMEOUT_MS = 5_000;

/**
 * Leaves out the files that are as git has them. A checkout or a pull changes many files, and none of them is
 * Claude's work. Outside a repository, all files stay.
 */
export async function uncommitted(files: readonly string[], root: string, env: Variables): Promise<readonly string[]> {
  const git = files.length > 0 && existsSync(join(root, '.git')) && findProgram('git', env);
  if (!git) return files;
  const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const { code, stdout, timedOut } = await runProgram(git, status, { cwd: root, env, timeoutMs: TIMEOUT_MS });
  if (code !== 0 && !timedOut) return files;
  // On macOS git composes accents, whichever way the disk has them.
  const changed = new Set(stdout.split('\0').map((entry) => join(root, entry.slice('XY '.length)).normalize()));
  return files.filter((file) => changed.has(file.normalize()));
}
