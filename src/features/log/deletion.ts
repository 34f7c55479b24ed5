import type { Database } from '../../store/database';
import { inBatches } from './batches';
import { findNewest } from './query';
import { deletePromptsAndRuns, deleteQuotes } from './quotes';
import { continuePurge, removeFromIndex, startPurge, withoutErasing } from './search-index';
import { filterOf, type LogFilter, type LogTarget } from './types';

/** From this many on, rewriting the index is quicker than erasing each entry from it. */
const MANY_ENTRIES = 2_000;
const BATCH_SIZE = 200;
const PAGES_PER_BATCH = 200;
const MAX_REBUILT_BYTES = 100 * 1024 * 1024;
/** How long one batch may keep hooks waiting. */
const BATCH_MS = 10;

/** Deletes the first of these entries, as many as fit in a short transaction, and returns those. */
export function deleteSome<Row extends { id: number }>(db: Database, rows: Row[]): Row[] {
  return db.transaction(() => {
    const deadline = performance.now() + BATCH_MS;
    const taken: Row[] = [];
    for (const row of rows) {
      removeFromIndex(db, row.id);
      taken.push(row);
      if (performance.now() > deadline) break;
    }
    const ids = JSON.stringify(taken.map(({ id }) => id));
    deleteQuotes(db, ids);
    for (const table of ['log_entries', 'log_outputs']) {
      db.run(`DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?))`, ids);
    }
    return taken;
  });
}

/** Returns the client's ids of the calls. */
async function deleteMatching(db: Database, filter: LogFilter): Promise<string[]> {
  let { before } = filter;
  const useIds: string[] = [];
  const areMany = findNewest(db, filter, 'kind', MANY_ENTRIES).length === MANY_ENTRIES;
  await inBatches(() => {
    const rows = findNewest<{ id: number; use_id: string }>(db, { ...filter, before }, 'use_id', BATCH_SIZE);
    if (rows.length === 0) return false;
    const deleted = areMany
      ? db.transaction(() => withoutErasing(db, () => deleteSome(db, rows)))
      : deleteSome(db, rows);
    useIds.push(...deleted.map((row) => row.use_id));
    before = deleted.at(-1)?.id;
    return true;
  });
  if (areMany && startPurge(db)) await inBatches(() => continuePurge(db));
  return useIds;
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

/** The calls are named unless they were a whole session's or project's. */
export async function deleteTarget(db: Database, target: LogTarget): Promise<{ count: number; useIds: string[] }> {
  const useIds = await deleteMatching(db, filterOf(target));
  if ('whole' in target) deletePromptsAndRuns(db, target.whole);
  await removeTraces(db);
  return { count: useIds.length, useIds: 'whole' in target ? [] : useIds };
}
