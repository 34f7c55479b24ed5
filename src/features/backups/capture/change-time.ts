import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from '../../../store/database';
import { isEnteredFolder, isSameFolder, readEntry } from '../store/entries';
import { tryStat, UNREADABLE } from './scan';

/** How far a file's time can lag behind the clock. Some file systems keep whole seconds only. */
export const clockSlack = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

/** A time that was still to come when it was read is from another machine's clock, and proves nothing. */
export const isAfter = (time: number, end: number, readAt: number): boolean => time >= end + 1 && time < readAt + 1;

function remembered(find: (folder: string) => number): (folder: string) => number {
  const known = new Map<string, number>();
  return (folder) => known.get(folder) ?? (known.set(folder, find(folder)).get(folder) as number);
}

/**
 * Gives the latest moment at which a path can have changed. That is its ctime, or for a deleted path that of the
 * nearest folder that is left. Files in a moved folder keep their own times, so that folder's counts too.
 */
export function changeTimer(db: Database, roots: string[]): (path: string, stats: Stats | undefined) => number {
  const lastTouched: (folder: string) => number = remembered((folder) => {
    const stats = tryStat(folder);
    if (stats && stats !== UNREADABLE) return stats.ctimeMs;
    return dirname(folder) === folder ? Date.now() : lastTouched(dirname(folder));
  });
  const arrival: (folder: string) => number = remembered((folder) => {
    const parent = dirname(folder);
    if (parent === folder) return 0;
    if (arrival(parent) > 0 || !(roots.includes(parent) || isEnteredFolder(readEntry(db, parent).stamp)))
      return arrival(parent);
    const stats = tryStat(folder);
    return stats && stats !== UNREADABLE && !isSameFolder(readEntry(db, folder).stamp, stats) ? stats.ctimeMs : 0;
  });
  return (path, stats) => Math.max(stats?.ctimeMs ?? lastTouched(dirname(path)), arrival(dirname(path)));
}
