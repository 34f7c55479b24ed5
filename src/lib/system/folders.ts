import { dirname, sep } from 'node:path';
import { isWithin as isWithinBy } from '../shell/paths';

const comparable = (path: string): string => (process.platform === 'win32' ? path.toLowerCase() : path);

/** For absolute paths as this system writes them. True for the folder itself too. */
export const isWithin = (path: string, folder: string): boolean =>
  isWithinBy(comparable(path), comparable(folder), sep);

/** The folder and its parents, nearest first, as far as `root` or else the top. */
export function foldersUp(folder: string, root?: string): string[] {
  return folder === root || folder === dirname(folder) ? [folder] : [folder, ...foldersUp(dirname(folder), root)];
}

/**
 * A key under which names that a disk may treat as one compare equal: letter case and Unicode normalisation are
 * ignored.
 */
export const folded = (path: string): string => path.normalize().toLowerCase();
