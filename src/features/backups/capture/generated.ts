import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folded } from '../../../lib/system/folders';
import { isHomeOrAbove, looksGenerated, mayBeGenerated, signsOf } from '../coverage';
import { isIgnoredFolder, trackedFolders } from '../git/tracked';
import { ancestorsOf, onDisk } from '../paths';
import { isEnteredFolder, SKIPPED } from '../store/entries';
import type { Vault } from '../store/vault';

const holdsAny = (folder: string, names: string[] = []): boolean =>
  names.some((name) => existsSync(onDisk(join(folder, name))));

/** Decides which folders below `base` one scan leaves out. */
export class GeneratedFolders {
  private readonly tracked = new Map<string, Set<string>>();
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly vault: Vault,
    private readonly base: string,
  ) {}

  /** `known` is the stamp of the folder's entry. */
  async isSkipped(folder: string, known: string | undefined): Promise<boolean> {
    // A folder once entered stays so: `git rm` must not hide the very files that it deletes.
    if (isEnteredFolder(known) || !mayBeGenerated(this.base, folder) || (await this.isTracked(folder))) return false;
    // Asking git again at every scan would cost a process for each folder.
    if (known === SKIPPED) return true;
    for (const each of [folder, ...ancestorsOf(folder)]) {
      if (each.length <= this.base.length || !looksGenerated(each)) continue;
      if (!this.verdicts.has(each)) this.verdicts.set(each, await this.isGenerated(each));
      if (this.verdicts.get(each)) return true;
    }
    return false;
  }

  /** For a folder that a tool has marked as its output. */
  async mayLeaveOut(folder: string): Promise<boolean> {
    return folder.length > this.base.length && !(await this.isTracked(folder));
  }

  private async isGenerated(folder: string): Promise<boolean> {
    const signs = signsOf(folder);
    if (!signs || holdsAny(folder, signs.inside)) return true;
    const repository = this.repositoryOf(folder);
    // A dotfiles repository at home often ignores everything.
    if (repository === undefined || isHomeOrAbove(repository, this.vault.locations))
      return holdsAny(dirname(folder), signs.beside);
    return isIgnoredFolder(this.vault, repository, folder);
  }

  private repositoryOf(folder: string): string | undefined {
    return ancestorsOf(folder).find((above) => this.tracked.has(above) || existsSync(join(above, '.git')));
  }

  private async isTracked(folder: string): Promise<boolean> {
    const repository = this.repositoryOf(folder);
    if (repository === undefined) return false;
    const folders =
      this.tracked.get(repository) ?? new Set(Array.from(await trackedFolders(this.vault, repository), folded));
    this.tracked.set(repository, folders);
    // git keeps a name as it was first added, and on macOS composes it.
    return folders.has(folded(folder));
  }
}
