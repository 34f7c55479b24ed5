import type { Database } from '../../store/database';
import { inBatches } from './batches';
import { findNewest } from './query';
import { continuePurge, removeFromIndex, startPurge, withoutErasing } from './search-index';
import { filterOf, type LogFilter, type LogTarget } from './types';

/** From this many on, rewriting the index is quicker than erasing each entry from it. */
const MANY_ENTRIES = 2_000;
const BATCH_SIZE = 200;
const PAGES_PER_BATCH = 200;
const MAX_REBUILT_BYTES = 100 * 1024 * 1024;
/** How long one batch may keep hooks waiting. */
const BATCH_MS = 10;

/** Deletes the first of these entries, as many as fit in a short transaction, and returns how many that were. */
export function deleteSome(db: Database, rows: { id: number }[]): number {
  return db.transaction(() => {
    const deadline = performance.now() + BATCH_MS;
    let count = 0;
    for (const { id } of rows) {
      removeFromIndex(db, id);
      db.run('DELETE FROM log_entries WHERE id = ?', id);
      db.run('DELETE FROM log_outputs WHERE id = ?', id);
      count++;
      if (performance.now() > deadline) break;
    }
    return count;
  });
}

async function deleteMatching(db: Database, filter: LogFilter): Promise<number> {
  let { before } = filter;
  let count = 0;
  const areMany = findNewest(db, filter, 'kind', MANY_ENTRIES).length === MANY_ENTRIES;
  await inBatches(() => {
    const rows = findNewest<{ id: number }>(db, { ...filter, before }, 'kind', BATCH_SIZE);
    if (rows.length === 0) return false;
    const deleted = areMany
      ? db.transaction(() => withoutErasing(db, () => deleteSome(db, rows)))
      : deleteSome(db, rows);
    count += deleted;
    before = rows[deleted - 1]?.id;
    return true;
  });
  if (areMany && startPurge(db)) await inBatches(() => continuePurge(db));
  return count;
}

/**
 * SQLite overwrites a row that it deletes, but not a copy left in a page's free space when the row was moved earlier.
 * Only a rebuild clears those, and hooks wait for all of it, so a large database is merely shrunk.
 */
async function removeTraces(db: Database): Promise<void> {
  const { bytes = 0 } =
    db.get<{ bytes: number }>(
      'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
    ) ?? {};
  // It gives a row for each page that it returns to the disk.
  await inBatches(
    () => db.transaction(() => db.all(`PRAGMA incremental_vacuum(${PAGES_PER_BATCH})`)).length === PAGES_PER_BATCH,
  );
  if (bytes <= MAX_REBUILT_BYTES) db.exec('VACUUM');
  // The write-ahead log still has the pages as they were.
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

/** Returns the number of entries deleted. */
export async function deleteTarget(db: Database, target: LogTarget): Promise<number> {
  const count = await deleteMatching(db, filterOf(target));
  if ('whole' in target) {
    db.run(
      `DELETE FROM prompts WHERE session_id = coalesce(:session, session_id)
         AND (:project IS NULL OR session_id IN (SELECT id FROM sessions WHERE project = :project))`,
      { session: target.whole.sessionId ?? null, project: target.whole.project ?? null },
    );
  }
  await removeTraces(db);
  return count;
}
