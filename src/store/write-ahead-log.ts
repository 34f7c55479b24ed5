import { statSync } from 'node:fs';
import type { Database } from './database';

/** Reading this much costs a hook about as much as its share of the checkpoints. */
const MAX_BYTES = 512 * 1024;

/**
 * For processes that exit without closing. Each one that opens the database alone reads the whole write-ahead log
 * and takes none of it for copied, so SQLite's own checkpoints never start it afresh, and it grows without end.
 */
export function trimWriteAheadLog(db: Database): void {
  if ((statSync(`${db.file}-wal`, { throwIfNoEntry: false })?.size ?? 0) <= MAX_BYTES) return;
  // If anyone else is at work, a later process does it.
  const patience = db.get<{ timeout: number }>('PRAGMA busy_timeout')?.timeout;
  db.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${patience}`);
}
