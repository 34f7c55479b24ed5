import { readUserFile } from '../../lib/system/user-file';
import type { Database } from '../../store/database';
import { putBack } from './hook-edits';
import type { FileChange, ParkedHook, SwitchedOffHook } from './types';

/** Of one file, or of all. The latest first, which is the order that restores their places. */
export function switchedOffHooks(db: Database, path?: string): SwitchedOffHook[] {
  return db
    .all<{ id: number; path: string; hook: string }>(
      'SELECT * FROM switched_off_hooks WHERE path = coalesce(?, path) ORDER BY id DESC',
      path ?? null,
    )
    .map(({ hook, ...row }) => ({ ...(JSON.parse(hook) as ParkedHook), ...row }));
}

export function park(db: Database, path: string, hooks: ParkedHook[]): number[] {
  return db.transaction(() =>
    hooks.map(
      (hook) => db.run('INSERT INTO switched_off_hooks (path, hook) VALUES (?, ?)', path, JSON.stringify(hook)).id,
    ),
  );
}

export function release(db: Database, path: string, ids: number[]): void {
  db.run(
    'DELETE FROM switched_off_hooks WHERE path = ? AND id IN (SELECT value FROM json_each(?))',
    path,
    JSON.stringify(ids),
  );
}

/** The change that switches all of a file's hooks on again. */
export function planSwitchingOn(db: Database, path: string): FileChange {
  const hooks = switchedOffHooks(db, path);
  const before = readUserFile(path);
  return { path, before, after: putBack(before ?? '', hooks), release: hooks.map(({ id }) => id) };
}
