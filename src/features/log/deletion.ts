import type { Database } from '../../store/database';
import { inBatches } from './batches';
import { findNewest } from './query';
import { removeFromIndex } from './search-index';
import { filterOf, type LogFilter, type LogTarget } from './types';

const BATCH_SIZE = 200;
const PAGES_PER_BATCH = 200;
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
  await inBatches(() => {
    const rows = findNewest<{ id: number }>(db, { ...filter, before }, 'kind', BATCH_SIZE);
    if (rows.length === 0) return false;
    const deleted = deleteSome(db, rows);
    count += deleted;
    before = rows[deleted - 1]?.id;
    return true;
  });
  return count;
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
  await inBatches(() => {
    // It gives a row for each page that it returns to the disk.
    return db.transaction(() => db.all(`PRAGMA incremental_vacuum(${PAGES_PER_BATCH})`)).length === PAGES_PER_BATCH;
  });
  // SQLite overwrites what it deletes, but the write-ahead log still has the pages as they were.
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  return count;
}
