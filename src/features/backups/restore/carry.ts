import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { withSlashes } from '../../../lib/shell/paths';
import type { Localized } from '../../../lib/text/localized';
import { Problem, textOf } from '../../../lib/text/problem';
import { gitFolder } from '../../../store/projects';
import { git } from '../git/run';
import { hasDetour, onDisk, statOf } from '../paths';
import type { Vault } from '../store/vault';
import type { Carry } from '../types';
import { OBSTACLES } from '../wording';

/** A submodule or worktree and its real git folder point at each other, and `git mv` has rewritten both pointers. */
async function relink(vault: Vault, dotGit: string, folder: string): Promise<void> {
  const workTree = dirname(dotGit);
  if (existsSync(join(folder, 'gitdir'))) {
    writeFileSync(dotGit, `gitdir: ${withSlashes(folder)}\n`);
    return writeFileSync(join(folder, 'gitdir'), `${withSlashes(dotGit)}\n`);
  }
  writeFileSync(dotGit, `gitdir: ${withSlashes(relative(workTree, folder))}\n`);
  const setting = ['config', '--file', join(folder, 'config'), 'core.worktree'];
  // From above, since git refuses to start in a work tree that its settings place elsewhere.
  if (await git(vault, dirname(workTree), setting))
    await git(vault, dirname(workTree), [...setting, withSlashes(relative(folder, workTree))]);
}

/** Renames each path, never over another, and gives why it could not for some. Running it again is safe. */
export async function carry(vault: Vault, carries: Carry[]): Promise<Map<string, Localized>> {
  const failures = new Map<string, Localized>();
  for (const { from, to } of carries) {
    try {
      const stats = statOf(from);
      if (!stats) continue;
      if (hasDetour(from) || hasDetour(to)) throw new Problem(OBSTACLES.symlink.en, OBSTACLES.symlink.zh);
      if (statOf(to)) throw new Problem(`${to} is in the way`, `${to} 已存在`);
      const linked = stats.isFile() && from === join(dirname(from), '.git') ? gitFolder(dirname(from)) : undefined;
      mkdirSync(onDisk(dirname(to)), { recursive: true });
      renameSync(onDisk(from), onDisk(to));
      if (linked && existsSync(join(linked, 'HEAD'))) await relink(vault, to, linked);
    } catch (error) {
      failures.set(from, textOf(error));
    }
  }
  return failures;
}
