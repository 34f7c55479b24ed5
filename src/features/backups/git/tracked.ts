import { dirname, join } from 'node:path';
import { gitFolder } from '../../../store/projects';
import { ancestorsOf, nameOf, statOf } from '../paths';
import { stampOf } from '../store/entries';
import type { Vault } from '../store/vault';
import { git } from './run';

/** False too when git cannot tell. With a trailing slash, a pattern for only some files in it could match. */
export const isIgnoredFolder = async (vault: Vault, repository: string, folder: string): Promise<boolean> =>
  (await git(vault, repository, ['check-ignore', '--quiet', '--no-index', '--', folder])) !== undefined;

export function indexStamp(repository: string): string {
  const stats = statOf(join(gitFolder(repository), 'index'));
  return stats ? stampOf(stats) : '';
}

/** The folders of a repository that hold tracked files, at any depth. */
export async function trackedFolders(vault: Vault, repository: string): Promise<Set<string>> {
  const { db } = vault;
  const stamp = indexStamp(repository);
  if (stamp === '') return new Set();
  const known = db.get<{ folders: string }>(
    'SELECT folders FROM tracked_folders WHERE repository = ? AND stamp = ?',
    repository,
    stamp,
  );
  if (known) return new Set(JSON.parse(known.folders));
  const listing = await git(vault, repository, ['ls-files', '-z']);
  const parents = new Set(listing?.toString('latin1').split('\0').map(dirname));
  const folders = new Set<string>();
  for (const parent of parents) {
    const folder = join(repository, ...parent.split('/').map((name) => nameOf(Buffer.from(name, 'latin1'))));
    for (const each of [folder, ...ancestorsOf(folder)]) folders.add(each);
  }
  if (listing) {
    const row = [repository, stamp, JSON.stringify([...folders])];
    vault.withoutSync(() => db.run('INSERT OR REPLACE INTO tracked_folders VALUES (?, ?, ?)', ...row));
  }
  return folders;
}
