import type { VersionCause } from '../../core/settings-version';
import { writeSettings } from '../../core/settings-writer';
import { readUserFile } from '../../lib/system/user-file';
import { Problem } from '../../lib/text/problem';
import type { Store } from '../../store/store';
import { skipReasons } from './doctor';
import { hooksInText } from './hook-list';
import { noteOutsideChange } from './outside-changes';
import { markOwnEdits } from './review';
import { sourceAt } from './sources';
import { park, release } from './switched-off';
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
  const { db, locations } = store;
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
  for (const change of changes) {
    release(db, change.path, change.release ?? []);
    if (cause === 'edit') markOwnEdits(db, sourceAt(locations, change.path), change, locations.home);
  }
}
