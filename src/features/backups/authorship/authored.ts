import { groupBy } from '../../../lib/text/group-by';
import type { Database } from '../../../store/database';
import { afterOf, beforeOf, type ChangeRow, takesAway } from '../store/changes';
import { isSame } from '../store/entries';
import type { Scope } from '../types';

/** The condition on `calls` joined with `turns` that selects a scope, and its value. */
export function whereScope(scope: Scope): [string, string | number] {
  if (scope.kind === 'call') return ['calls.id = ?', scope.callId];
  return scope.kind === 'turn' ? ['turn_id = ?', scope.turnId] : ['session_id = ?', scope.sessionId];
}

/** Those that are not undone, oldest first. */
export function changesIn(db: Database, scope: Scope): ChangeRow[] {
  const [condition, value] = whereScope(scope);
  return db.all<ChangeRow>(
    `SELECT changes.* FROM turns JOIN calls ON turn_id = turns.id JOIN changes ON call_id = calls.id
     WHERE ${condition} AND NOT is_undone ORDER BY changes.id`,
    value,
  );
}

/** A change that git and the call share becomes two: git's part, then the call's. */
function parted(row: ChangeRow): ChangeRow[] {
  const { base_mode: mode, base_content: content } = row;
  if (mode === null) return [row];
  return [
    { ...row, after_mode: mode, after_content: content, git: row.git === 'stash' ? 'move' : row.git },
    { ...row, before_mode: mode, before_content: content, git: row.git === 'stash' ? 'stash' : null },
  ];
}

/**
 * Leaves out each run of changes that ends where it began and whose start is git's or uncertain. Undoing only the
 * rest of such a run would end in its middle, at a version that the file never had before the session.
 */
function withoutRoundTrips(rows: ChangeRow[]): ChangeRow[] {
  const kept: ChangeRow[] = [];
  for (const row of rows) {
    kept.push(row);
    for (let at = kept.length - 2; at >= 0; at--) {
      const [start, next] = [kept[at], kept[at + 1]] as [ChangeRow, ChangeRow];
      if (!isSame(afterOf(start), beforeOf(next))) break;
      if (!isSame(beforeOf(start), afterOf(row))) continue;
      // What git brought in and the call itself then overwrote is someone's work, which an undo brings back.
      const isGitsOwnTrip =
        start.git === 'conflict' || (start.git === 'move' && row.git !== null && row.git !== 'stash');
      // Bringing back a file that came and went takes nothing from anyone.
      if (isGitsOwnTrip || (start.doubt && !start.git && start.before_mode !== 0)) kept.length = at;
      break;
    }
  }
  return kept;
}

/** Of one file's changes, oldest first, those that the calls themselves made. */
export function authoredOfFile(rows: ChangeRow[]): ChangeRow[] {
  if (rows.every((row) => !row.git && !row.doubt)) return rows;
  const own: ChangeRow[] = [];
  let isInConflict = false;
  for (const row of withoutRoundTrips(rows.flatMap(parted))) {
    // Stashing takes work away, and is undone like a deletion, unless that work has come back since.
    const stashed = row.git === 'pop' ? own.findLastIndex(({ git }) => git === 'stash') : -1;
    if (stashed >= 0) own.splice(stashed, 1);
    if (!row.git || takesAway(row.git)) own.push(isInConflict ? { ...row, doubt: 'resolution' } : row);
    isInConflict = row.git === 'conflict';
  }
  return own;
}

/** The changes without what git brought in, oldest first. */
export const authored = (rows: ChangeRow[]): ChangeRow[] =>
  [...groupBy(rows, (row) => row.path).values()].flatMap(authoredOfFile).sort((a, b) => a.id - b.id);
