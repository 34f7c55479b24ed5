import type { VersionCause } from '../../core/settings-version';
import { writeSettings } from '../../core/settings-writer';
import { readUserFile } from '../../lib/system/user-file';
import { Problem } from '../../lib/text/problem';
import type { Database } from '../../store/database';
import type { Store } from '../../store/store';
import { skipReasons } from './doctor';
import { switchHookOn } from './hook-edits';
import { hooksInText } from './hook-list';
import { lostHooks, noteOutsideChange } from './outside-changes';
import { markOwnEdits } from './review';
import { park, release, releaseReturned, switchedOffHooks } from './switched-off';
import type { FileChange } from './types';

function assertSavable({ path, before, after }: FileChange): void {
  if (after === before) return;
  const [reason] = skipReasons(after ?? '');
  if (reason) throw new Problem(`${path} was not saved. ${reason.en}`, `未保存 ${path}。${reason.zh}`);
}

function growth({ before, after }: FileChange): number {
  const count = (text: string | null): number => hooksInText(text).length;
  return count(after) - count(before);
}

/**
 * Saves all of the changes or none. A crash cannot lose a hook: files that gain hooks are written first, and a hook
 * that is switched off is in the database before it leaves its file.
 */
export async function saveChanges(store: Store, changes: FileChange[], cause: VersionCause): Promise<void> {
  const { db } = store;
  for (const change of changes) assertSavable(change);
  const undo: (() => unknown)[] = [];
  try {
    for (const { path, before, after, switchOff = [] } of [...changes].sort((a, b) => growth(b) - growth(a))) {
      noteOutsideChange(db, path, readUserFile(path));
      const parked = park(db, path, switchOff);
      undo.push(() => release(db, path, parked));
      await writeSettings(db, { path, before, after }, cause);
      undo.push(() => writeSettings(db, { path, before: after, after: before }, 'revert'));
    }
  } catch (error) {
    for (const step of undo.reverse()) await step();
    throw error;
  }
  const returning = changes.flatMap(({ path, before, after, release: ids = [] }) => {
    const released = switchedOffHooks(db, path).filter(({ id }) => ids.includes(id));
    release(db, path, ids);
    releaseReturned(db, path, [...hooksInText(before), ...released], hooksInText(after));
    return [...released, ...lostHooks(db, path)];
  });
  if (cause === 'edit') markOwnEdits(store, changes, returning);
}

/** The change that switches all of a file's hooks on again. */
export function planSwitchingOn(db: Database, path: string): FileChange {
  const before = readUserFile(path);
  noteOutsideChange(db, path, before);
  const hooks = switchedOffHooks(db, path);
  return { path, before, after: hooks.reduce(switchHookOn, before ?? ''), release: hooks.map(({ id }) => id) };
}
