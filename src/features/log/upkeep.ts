import type { Config } from '../../store/config';
import type { Database } from '../../store/database';
import { readState, writeState } from '../../store/state';
import { inBatches, pacedWriter } from './batches';
import { deleteSome } from './deletion';
import { isPaused } from './recording';
import { indexBatch, isWaiting, prepareIndexing } from './search-index';
import { logSection } from './settings';

const DAY_MS = 86_400_000;
/** Also the most entries that a search has to scan besides the index, once upkeep has run. */
const BATCH_SIZE = 128;
/** For a backlog, as after an import. Each batch is a segment of the index, and fewer need less merging. */
const LARGE_BATCH_SIZE = 1_024;

export const IMPORTED_AT_KEY = 'log.importedAt';
const PROMPTS_EXPIRED_KEY = 'log.promptsExpiredBefore';

function expiredEntries(db: Database, cutoff: number): { id: number }[] {
  // Imported entries count from their import, or an old history would vanish as it arrived.
  if ((readState<number>(db, IMPORTED_AT_KEY) ?? 0) < cutoff) {
    return db.all('SELECT id FROM log_entries WHERE id < ? ORDER BY id LIMIT ?', cutoff, BATCH_SIZE);
  }
  // Through the projects, so as not to step over every imported entry.
  return db.all(
    `SELECT id FROM projects CROSS JOIN log_entries INDEXED BY log_project ON project = root WHERE id < ? LIMIT ?`,
    cutoff,
    BATCH_SIZE,
  );
}

export const retentionOf = (config: Config): number => (isPaused(config) ? 0 : config.read(logSection).retentionDays);

const cutoffFor = (retentionDays: number): number => (retentionDays === 0 ? 0 : Date.now() - retentionDays * DAY_MS);

const arePromptsDue = (db: Database, cutoff: number): boolean =>
  cutoff - (readState<number>(db, PROMPTS_EXPIRED_KEY) ?? 0) > DAY_MS &&
  db.get('SELECT 1 FROM (SELECT at FROM prompts ORDER BY rowid LIMIT 1) WHERE at < ?', cutoff) !== undefined;

export function isUpkeepDue(db: Database, retentionDays: number): boolean {
  const cutoff = cutoffFor(retentionDays);
  return isWaiting(db, BATCH_SIZE) || expiredEntries(db, cutoff).length > 0 || arePromptsDue(db, cutoff);
}

/** One short step of expiring and indexing. Returns false when there was nothing to do. */
export function upkeepStep(db: Database, retentionDays: number): boolean {
  const cutoff = cutoffFor(retentionDays);
  if (arePromptsDue(db, cutoff)) {
    db.run('DELETE FROM prompts WHERE at < ?', cutoff);
    writeState(db, PROMPTS_EXPIRED_KEY, cutoff);
  }
  const expired = expiredEntries(db, cutoff);
  if (expired.length > 0) deleteSome(db, expired);
  return indexBatch(db, BATCH_SIZE) || expired.length > 0;
}

/** All the upkeep that is due. */
export async function upkeep(db: Database, retentionDays: number): Promise<void> {
  const paced = pacedWriter();
  const next = (): (() => void) | undefined => prepareIndexing(db, LARGE_BATCH_SIZE);
  for (let write = next(); write; write = next()) await paced(write);
  await inBatches(() => upkeepStep(db, retentionDays));
}
