import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import type { Database } from '../../../store/database';
import { addCompanions } from '../databases';
import { ancestorsOf } from '../paths';
import { isAbandoned, type OpenCall, openCalls } from '../store/calls';
import { addChange, afterOf, beforeOf, type ChangeRow, removeChange } from '../store/changes';
import { type Entry, isSame } from '../store/entries';
import type { Doubt } from '../types';

/** During a command shorter than this, a person is unlikely to have saved a file. */
const LONG_COMMAND_MS = 5000;
/** A command that is known to write other files gets less benefit of the doubt. */
const LONG_KNOWN_COMMAND_MS = 1000;
/** The start of a call is worked out from its end, which reaches Hooktray this late as a rule, and at worst. */
const USUAL_DELAY_MS = 150;
const WORST_DELAY_MS = 1500;

/** How strongly a call claims a path: it should not have changed it, could have, names a folder above it, names it. */
const [UNLIKELY, NEARBY, NAMES_FOLDER, NAMES_IT] = [0, 1, 2, 3];

/** How far a file's time can lag behind the clock. Some file systems keep whole seconds only. */
export const clockSlack = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

interface Claimant {
  call: OpenCall;
  named: Set<string>;
  guessed: Set<string>;
}

function rankOf({ call, named, guessed }: Claimant, path: string, wasHidden: boolean): number | undefined {
  if (call.kind === 'edit' || call.kind === 'restore') return named.has(path) ? NAMES_IT : undefined;
  if (wasHidden && !named.has(path)) return undefined;
  const nearest = named.size === 0 ? undefined : [path, ...ancestorsOf(path)].find((each) => named.has(each));
  if (nearest === undefined) {
    if (!call.isWide || !isWithin(dirname(path), call.root)) return undefined;
    return call.isKnown ? UNLIKELY : NEARBY;
  }
  if (call.kind === 'background' || guessed.has(nearest)) return NEARBY;
  return nearest === path ? NAMES_IT : NAMES_FOLDER;
}

type Claim = (
  seen: { path: string; before: Entry; after: Entry },
  stats: Stats | undefined,
  wasHidden: boolean,
) => void;

/**
 * For use inside the transaction that updates the entries. Every open call that could have made a change gets it,
 * and `settle` sorts them out. With no call open, a change is a person's own and is not listed.
 */
export function claimer(db: Database): Claim {
  const calls = openCalls(db)
    .filter((call) => call.kind !== 'restore' || !isAbandoned(call))
    .map((call) => ({ call, named: new Set(call.named), guessed: new Set(call.guessed) }));
  return (seen, stats, wasHidden) => {
    const claimants = calls.flatMap((claimant) => {
      const rank = rankOf(claimant, seen.path, wasHidden);
      return rank === undefined ? [] : [{ call: claimant.call, rank }];
    });
    // A restore lists its changes before it makes them.
    if (claimants.some(({ call }) => call.kind === 'restore')) return;
    const isNewFile = seen.before.mode === 0 && stats?.isFile();
    const inode = (isNewFile ? seen.after : seen.before).stamp.split(':')[0] ?? '';
    const bornAt = isNewFile && stats ? stats.birthtimeMs || stats.ctimeMs : null;
    let sighting: number | undefined;
    for (const { call, rank } of claimants) {
      const id = addChange(db, call.id, seen, call.kind === 'background' ? 'background' : 'running');
      sighting ??= id;
      db.run(
        'INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?)',
        id,
        sighting,
        rank,
        stats?.ctimeMs ?? Date.now(),
        inode,
        bornAt,
      );
    }
  };
}

export type Ending =
  | { how: 'never-ran' }
  /** No event said that it ended. */
  | { how: 'unreported'; at: number }
  | { how: 'ran'; at: number; durationMs?: number };

interface ClaimedChange extends ChangeRow {
  sighting: number;
  rank: number;
  changed_at: number;
  inode: string;
  born_at: number | null;
  /** The highest rank of another call's claim. */
  rival: number | null;
}

type Verdict = Doubt | null | 'not-its' | 'before-start';

function judge(call: OpenCall, ending: Ending, change: ClaimedChange, leftInodes: Set<string>): Verdict {
  if (ending.how === 'never-ran') return 'not-its';
  if (call.kind === 'background' || call.kind === 'mcp') return call.kind;
  const duration = (ending.how === 'ran' ? ending.durationMs : undefined) ?? ending.at - call.openedAt;
  const isLong = duration > (change.rank === UNLIKELY ? LONG_KNOWN_COMMAND_MS : LONG_COMMAND_MS);
  if (ending.how === 'unreported' && (call.wasAsked || isLong)) return 'unfinished';

  const changedBy = change.changed_at + clockSlack(change.changed_at);
  const headStart = ending.at - duration - changedBy;
  if (call.wasAsked && headStart > WORST_DELAY_MS) return 'before-start';
  if (change.rival !== null && change.rival >= change.rank) return 'overlap';
  if (call.wasAsked && headStart > USUAL_DELAY_MS) return 'early';
  if (change.rank === NAMES_IT) return null;

  const isOld = change.born_at !== null && change.born_at + clockSlack(change.born_at) < call.openedAt;
  if (isOld && !leftInodes.has(change.inode)) return 'moved-in';
  if (call.owned.some((folder) => isWithin(change.path, folder))) return null;
  if (headStart > WORST_DELAY_MS) return 'early';
  return isLong ? 'long' : null;
}

/** Decides, inside a transaction, which of the changes seen during a call are its own. */
export function settle(db: Database, call: OpenCall, ending: Ending): void {
  const changes = db.all<ClaimedChange>(
    `SELECT changes.*, own.*,
       (SELECT max(rank) FROM claims WHERE sighting = own.sighting AND change_id != own.change_id) AS rival
     FROM changes JOIN claims AS own ON change_id = id
     WHERE call_id = ? AND doubt = ? ORDER BY id`,
    call.id,
    call.kind === 'background' ? 'background' : 'running',
  );
  const leftInodes = new Set(changes.filter((change) => change.born_at === null).map((change) => change.inode));
  const latest = new Map<string, ClaimedChange>();
  // With no duration the start is unknown, and each version of a file but the last may be a hand edit from the wait.
  const isStartUnknown = call.wasAsked && ending.how === 'ran' && ending.durationMs === undefined;
  const lastOfPath = new Map(changes.map((change) => [change.path, change]));
  const verdicts = changes.map(
    (change) =>
      judge(call, ending, change, leftInodes) ??
      (isStartUnknown && lastOfPath.get(change.path) !== change ? 'early' : null),
  );
  // If nothing changed after the supposed start, the end may just have been reported very late. Then nothing is dropped.
  const isStartConfirmed = verdicts.some((verdict) => verdict !== 'before-start' && verdict !== 'early');
  for (const [at, change] of changes.entries()) {
    const verdict = verdicts[at] as Verdict;
    const doubt = verdict === 'before-start' ? (isStartConfirmed ? 'not-its' : 'early') : verdict;
    if (doubt === 'not-its') {
      removeChange(db, change.id);
      continue;
    }
    if (doubt === null && change.rival !== null) {
      const rivals = db.all<{ id: number }>('SELECT change_id AS id FROM claims WHERE sighting = ?', change.sighting);
      for (const { id } of rivals) if (id !== change.id) removeChange(db, id);
    }
    const settled = { ...change, doubt };
    const earlier = latest.get(change.path);
    // A file seen several times during one call has one change, unless a rival may still take a part of it.
    const isUncontested = doubt === null || change.rival === null;
    if (isUncontested && earlier?.doubt === doubt && isSame(afterOf(earlier), beforeOf(change))) {
      Object.assign(settled, { before_mode: earlier.before_mode, before_content: earlier.before_content });
      removeChange(db, earlier.id);
    }
    latest.delete(change.path);
    if (isSame(beforeOf(settled), afterOf(settled))) {
      removeChange(db, change.id);
      continue;
    }
    if (isUncontested) latest.set(change.path, settled);
    db.run(
      'UPDATE changes SET doubt = ?, before_mode = ?, before_content = ? WHERE id = ?',
      doubt,
      settled.before_mode,
      settled.before_content,
      change.id,
    );
  }
  if (changes.length > 0) addCompanions(db, call.id);
  if (!db.get('SELECT 1 FROM open_calls')) db.run('DELETE FROM claims');
}
