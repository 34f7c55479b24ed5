import { dirname } from 'node:path';
import { TimeSlice } from '../../../lib/async/time-slice';
import { groupBy } from '../../../lib/text/group-by';
import { Locked } from '../../../store/database';
import { writeDiagnostic } from '../../../store/diagnostics';
import { afterOf, type ChangeRow, changesOfCall, type GitPart, takesAway } from '../store/changes';
import { DamagedContent, type Packed, pack, saveContent } from '../store/contents';
import { typeOf } from '../store/entries';
import type { Vault } from '../store/vault';
import type { Doubt } from '../types';
import { DISCARDING, type GitCall, gitCallsWhere, runsAny } from './activity';
import { keepDroppedCommits } from './dropped';
import { changesBetween, readBlobs } from './objects';
import { holds, plainShare, type Share, shareOf } from './share';
import { type Transfer, transfersOf } from './transfers';

const BATCH_ROWS = 200;
/** These say only that nothing tied a change to the call. */
const UNTIED: (Doubt | null)[] = ['long', 'unnamed', 'hand', 'process'];

/** Damaged contents prove nothing, and are reported when someone restores them. */
function unlessDamaged<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof DamagedContent)) throw error;
  }
}

async function sharesOf(
  vault: Vault,
  call: GitCall,
  rows: ChangeRow[],
  all: Transfer[],
): Promise<Map<ChangeRow, Share>> {
  const { db } = vault;
  const transfers = all.filter(({ part }) => part !== 'none');
  const touching = ({ path }: ChangeRow): Transfer[] => transfers.filter(({ files }) => files.has(path));
  const isFolder = (row: ChangeRow): boolean => typeOf(row.before_mode | row.after_mode) === 'folder';
  const shares = new Map<ChangeRow, Share>();
  const slice = new TimeSlice();
  for (const row of rows.filter((each) => !isFolder(each) && touching(each).length > 0)) {
    shares.set(
      row,
      unlessDamaged(() => plainShare(db, row, touching(row))),
    );
    if (slice.isUsedUp) await slice.pause();
  }
  const unclear = [...shares].flatMap(([row, share]) => (share ? [] : row));
  const blobs = new Map<string, Buffer>();
  for (const { files, event } of transfers) {
    const wanted = unclear.flatMap(({ path }) => Object.values(files.get(path) ?? {}));
    for (const [id, bytes] of await readBlobs(vault, event.kind === 'clone' ? event.subject : call.repository, wanted))
      blobs.set(id, bytes);
  }
  const byPath = groupBy(rows, (row) => row.path);
  for (const row of unclear) {
    const isOnly = byPath.get(row.path)?.length === 1;
    shares.set(
      row,
      unlessDamaged(() => shareOf(db, row, touching(row), ({ id }) => blobs.get(id), isOnly)),
    );
    if (slice.isUsedUp) await slice.pause();
  }
  // A folder comes and goes with the files in it.
  const folders = new Map<string, GitPart>();
  for (const [{ path }, share] of shares) {
    if (typeof share !== 'object') continue;
    for (let above = dirname(path); !folders.has(above); above = dirname(above))
      folders.set(above, share.part === 'conflict' ? 'move' : share.part);
  }
  for (const row of rows.filter(isFolder)) {
    const part = row.before_mode === 0 || row.after_mode === 0 ? folders.get(row.path) : undefined;
    if (part) shares.set(row, { part });
  }
  return shares;
}

/** A file that `git checkout` or `git clean` has left just as the commit has it is the call's change, however long it ran. */
async function discardedAmong(
  vault: Vault,
  { repository, activity }: GitCall,
  rows: ChangeRow[],
): Promise<ChangeRow[]> {
  const { commands, after, isOwn } = activity;
  const untied = rows.filter((row) => UNTIED.includes(row.doubt));
  if (untied.length === 0 || !isOwn || !after.head || !runsAny(commands, ...DISCARDING)) return [];
  const committed = await changesBetween(vault, repository, null, after.head);
  return untied.filter((row) => {
    const blob = committed.get(row.path)?.to;
    if (!blob) return row.after_mode === 0 && runsAny(commands, 'clean', 'reset');
    return row.after_content !== null && unlessDamaged(() => holds(vault.db, afterOf(row), blob));
  });
}

async function saveShares(vault: Vault, shares: [ChangeRow, Share][], isOwn: boolean): Promise<void> {
  const { db } = vault;
  const packs = new Map<ChangeRow, Packed>();
  for (const [row, share] of shares)
    if (typeof share === 'object' && share.base?.bytes) packs.set(row, await pack(db, share.base.bytes));
  vault.withoutSync(() => {
    for (const [row, share] of shares) {
      if (share === 'mixed') db.run("UPDATE changes SET doubt = coalesce(doubt, 'git') WHERE id = ?", row.id);
      if (typeof share !== 'object') continue;
      const { part, base } = share;
      const packed = packs.get(row);
      db.run(
        'UPDATE changes SET git = ?, doubt = ?, base_mode = ?, base_content = ? WHERE id = ?',
        part,
        (takesAway(part) ? !isOwn : base) ? row.doubt : null,
        base?.mode ?? null,
        packed ? saveContent(db, packed) : (base?.content ?? null),
        row.id,
      );
    }
  });
}

async function explain(vault: Vault, call: GitCall): Promise<void> {
  const { db } = vault;
  const { callId, repository, activity } = call;
  const rows = changesOfCall(db, callId).filter((row) => !row.is_companion && !row.git);
  const transfers = await transfersOf(vault, call, rows);
  if (activity.isOwn) await keepDroppedCommits(vault, call);
  const shares = await sharesOf(vault, call, rows, transfers);
  const found = [...shares].filter(([, share]) => share);
  const slice = new TimeSlice();
  for (let at = 0; at < found.length; at += BATCH_ROWS) {
    await saveShares(vault, found.slice(at, at + BATCH_ROWS), activity.isOwn);
    if (slice.isUsedUp) await slice.pause();
  }
  const discarded = await discardedAmong(
    vault,
    call,
    rows.filter((row) => !shares.get(row)),
  );
  // Of the stashes that were tried, only the one that shows in the files was applied.
  const [popped] = transfers.filter(({ part, files }) => part === 'pop' && found.some(([{ path }]) => files.has(path)));
  const events = transfers.filter((each) => each.part !== 'pop' || each === popped).map(({ event }) => event);
  vault.withoutSync(() => {
    for (const { id } of discarded) db.run('UPDATE changes SET doubt = NULL WHERE id = ?', id);
    db.run(
      'UPDATE git_calls SET events = ?, activity = ? WHERE call_id = ? AND repository = ?',
      JSON.stringify(activity.isOwn ? events : []),
      // Messages are kept in one place only, where they can be erased.
      JSON.stringify({ ...activity, pack: undefined, moves: activity.moves.map((move) => ({ ...move, message: '' })) }),
      callId,
      repository,
    );
  });
}

/** For each settled call during which git did something: marks git's share of its changes, and keeps what it dropped. */
export async function explainGitCalls(vault: Vault): Promise<void> {
  const settled = 'events IS NULL AND call_id NOT IN (SELECT call_id FROM open_calls WHERE NOT is_background)';
  if (!vault.db.get(`SELECT 1 FROM git_calls WHERE ${settled}`)) return;
  for (const call of gitCallsWhere(vault.db, settled)) {
    await explain(vault, call).catch((error) => {
      if (error instanceof Locked) throw error;
      // Every list and preview waits for this, so one repository that cannot be read must not hold them up for good.
      writeDiagnostic(vault.locations.data, 'backups', error);
      vault.db.run("UPDATE changes SET doubt = coalesce(doubt, 'git') WHERE call_id = ? AND git IS NULL", call.callId);
      vault.db.run(
        "UPDATE git_calls SET events = '[]' WHERE call_id = ? AND repository = ?",
        call.callId,
        call.repository,
      );
    });
  }
  vault.onProgress();
}
