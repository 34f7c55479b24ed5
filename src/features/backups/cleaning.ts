import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWithin } from '../../lib/system/folders';
import type { Database } from '../../store/database';
import { ancestorsOf } from './paths';
import { MB } from './sizes';
import { openCalls } from './store/calls';
import { raiseEpoch } from './store/epoch';
import type { Vault } from './store/vault';
import type { Usage } from './types';

const DAY_MS = 86_400_000;
const LARGE_BINARY_BYTES = MB;
/** One transaction frees no more than this, and is followed by a pause in which waiting hooks get the lock. */
const STEP_BYTES = 32 * MB;
const PAUSE_MS = 30;
/** What history may use even when the copies of open projects alone fill the allowance. */
const HISTORY_SHARE = 0.25;

export interface LiveSessions {
  ids: string[];
  roots: string[];
}

function usedBytes(db: Database): number {
  const sql =
    'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
  return db.get<{ bytes: number }>(sql)?.bytes ?? 0;
}

export function usageOf(db: Database): Usage {
  const counts = db.get<Omit<Usage, 'bytes'>>(
    'SELECT count(*) AS versions, total(is_pinned) AS pinned FROM changes WHERE NOT is_companion',
  );
  return { versions: 0, pinned: 0, ...counts, bytes: usedBytes(db) };
}

/** Finding and deleting share a transaction, so contents that another process has just reused are never taken. */
export async function collectGarbage(db: Database): Promise<void> {
  for (;;) {
    const deleted = db.transaction(() => {
      const unused = db.all<{ id: number; bytes: number | null }>(
        `SELECT id, length(data) AS bytes FROM contents WHERE id IN (
           SELECT id FROM contents EXCEPT SELECT content FROM entries
           EXCEPT SELECT before_content FROM changes EXCEPT SELECT after_content FROM changes
           EXCEPT SELECT value FROM contents, json_each(parts) WHERE parts IS NOT NULL
         ) LIMIT 50000`,
      );
      let freed = 0;
      for (const { id, bytes } of unused) {
        if (freed > STEP_BYTES) break;
        db.run('DELETE FROM contents WHERE id = ?', id);
        freed += bytes ?? 0;
      }
      return unused.length;
    });
    if (deleted === 0) return;
    await sleep(PAUSE_MS);
  }
}

/** Gives free pages back to the disk, and leaves no old copy of them in the write-ahead log. */
export async function shrink(db: Database): Promise<void> {
  const freePages = (): number => db.get<{ freelist_count: number }>('PRAGMA freelist_count')?.freelist_count ?? 0;
  for (let steps = Math.ceil(freePages() / 8192); steps > 0; steps--) {
    db.exec('PRAGMA incremental_vacuum(8192)');
    await sleep(PAUSE_MS);
  }
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

/** A call stays for a day even with no change, since its end may still be reported. */
export function dropEmptyCalls(db: Database, olderThan: number): void {
  db.run(
    'DELETE FROM calls WHERE at < ? AND id NOT IN (SELECT call_id FROM changes UNION SELECT call_id FROM open_calls)',
    olderThan,
  );
  db.run('DELETE FROM turns WHERE id NOT IN (SELECT turn_id FROM calls)');
  db.run('DELETE FROM claims WHERE change_id NOT IN (SELECT id FROM changes)');
}

/** Neither pinned, nor of a live session, nor of a call that is open or began after the cleaning did. */
const IS_EXPENDABLE = `NOT is_pinned AND call_id IN (
  SELECT calls.id FROM calls JOIN turns ON turns.id = turn_id
  WHERE session_id NOT IN (SELECT value FROM json_each(:live)) AND turns.at < :before
  EXCEPT SELECT call_id FROM open_calls)`;

/** Drops what is known of the files of projects that nobody works in, and of single files outside any project. */
function dropIdleSnapshots(db: Database, live: LiveSessions, unusedSince: number): void {
  const calls = openCalls(db);
  const snapshots = db.all<{ root: string; used_at: number }>('SELECT root, used_at FROM snapshots');
  const busy = [...live.roots, ...calls.flatMap((call) => [call.root, ...call.named])];
  const kept = snapshots.filter(
    ({ root, used_at }) => used_at >= unusedSince || busy.some((path) => isWithin(path, root)),
  );
  const needed = new Set([...kept.map(({ root }) => root), ...calls.flatMap((call) => call.named.map(dirname))]);
  for (const snapshot of snapshots)
    if (!kept.includes(snapshot)) db.run('DELETE FROM snapshots WHERE root = ?', snapshot.root);
  for (const { folder } of db.all<{ folder: string }>('SELECT DISTINCT folder FROM entries')) {
    if (ancestorsOf(join(folder, 'file')).some((above) => needed.has(above))) continue;
    db.run('DELETE FROM entries WHERE folder = ?', folder);
    raiseEpoch(db);
  }
}

function historyBytes(db: Database): number {
  const row = db.get<{ bytes: number }>(
    `SELECT total(length(data)) AS bytes FROM contents WHERE id NOT IN (
       SELECT content FROM entries WHERE content IS NOT NULL
       UNION SELECT value FROM contents, json_each(parts) WHERE parts IS NOT NULL AND contents.id IN (SELECT content FROM entries))`,
  );
  return row?.bytes ?? 0;
}

/** Applies the retention settings. */
export async function clean({ db, settings }: Vault, live: LiveSessions, now: number = Date.now()): Promise<void> {
  const allowance = settings.maxTotalMb * MB;
  const expiry = now - settings.keepDays * DAY_MS;
  const expendable = { live: JSON.stringify(live.ids), before: now };
  db.transaction(() => {
    db.run(`DELETE FROM changes WHERE ${IS_EXPENDABLE}`, { ...expendable, before: expiry });
    dropIdleSnapshots(db, live, expiry);
  });
  await collectGarbage(db);

  const dropLargeBinaries = (): boolean => {
    const largest = db.all<{ id: number; size: number }>(
      `SELECT id, size FROM contents WHERE kind != 'text' AND size >= ${LARGE_BINARY_BYTES} AND id IN (
         SELECT before_content FROM changes WHERE ${IS_EXPENDABLE} UNION SELECT after_content FROM changes WHERE ${IS_EXPENDABLE}
         EXCEPT SELECT content FROM entries
       ) ORDER BY size DESC, id`,
      expendable,
    );
    const ids: number[] = [];
    let excess = usedBytes(db) - allowance;
    for (const { id, size } of largest) {
      if (excess > 0) ids.push(id);
      excess -= size;
    }
    // The change stays listed, as one that cannot be restored.
    for (const column of ['before_content', 'after_content']) {
      db.run(
        `UPDATE changes SET ${column} = NULL WHERE ${column} IN (SELECT value FROM json_each(:ids)) AND ${IS_EXPENDABLE}`,
        { ...expendable, ids: JSON.stringify(ids) },
      );
    }
    return ids.length > 0;
  };
  const dropSnapshots = (): boolean => {
    const count = (): unknown => db.get<{ count: number }>('SELECT count(*) AS count FROM snapshots')?.count;
    const before = count();
    dropIdleSnapshots(db, live, now);
    return count() !== before;
  };
  const dropOldestTurns = (): boolean => {
    if (historyBytes(db) <= allowance * HISTORY_SHARE) return false;
    const turns = db.all<{ id: number }>(
      `SELECT DISTINCT turn_id AS id FROM changes JOIN calls ON calls.id = call_id WHERE ${IS_EXPENDABLE} ORDER BY turn_id`,
      expendable,
    );
    const last = turns[Math.floor(turns.length / 20)]?.id;
    if (last === undefined) return false;
    db.run(`DELETE FROM changes WHERE call_id IN (SELECT id FROM calls WHERE turn_id <= :last) AND ${IS_EXPENDABLE}`, {
      ...expendable,
      last,
    });
    return true;
  };
  for (const drop of [dropLargeBinaries, dropSnapshots, dropOldestTurns]) {
    while (usedBytes(db) > allowance && db.transaction(drop)) await collectGarbage(db);
  }
  db.transaction(() => dropEmptyCalls(db, now - DAY_MS));
  await shrink(db);
}
