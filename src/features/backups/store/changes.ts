import { Problem } from '../../../lib/text/problem';
import type { Database } from '../../../store/database';
import type { Doubt } from '../types';
import type { State } from './entries';

/**
 * git brought the change in with a commit (`move`) or from a stash (`pop`), or left conflict markers (`conflict`).
 * Or it took work away, into a `stash` or by a `reset` to an earlier commit, which counts as the call's doing.
 */
export type GitPart = 'move' | 'conflict' | 'pop' | 'stash' | 'reset';

export const takesAway = (part: GitPart | null): boolean => part === 'stash' || part === 'reset';

export interface ChangeRow {
  id: number;
  call_id: number;
  path: string;
  at: number;
  before_mode: number;
  before_content: number | null;
  after_mode: number;
  after_content: number | null;
  doubt: Doubt | null;
  is_companion: number;
  is_pinned: number;
  is_undone: number;
  git: GitPart | null;
  /** Set where only the way from `before` to here is git's. */
  base_mode: number | null;
  base_content: number | null;
}

export interface Transition {
  path: string;
  before: State;
  after: State;
}

export const beforeOf = (row: ChangeRow): State => ({ mode: row.before_mode, content: row.before_content });
export const afterOf = (row: ChangeRow): State => ({ mode: row.after_mode, content: row.after_content });

export function addChange(
  db: Database,
  callId: number,
  { path, before, after }: Transition,
  doubt: Doubt | null,
): number {
  return db.run(
    `INSERT INTO changes (call_id, path, at, before_mode, before_content, after_mode, after_content, doubt)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    callId,
    path,
    Date.now(),
    before.mode,
    before.content,
    after.mode,
    after.content,
    doubt,
  ).id;
}

export function removeChange(db: Database, id: number): void {
  db.run('DELETE FROM changes WHERE id = ?', id);
  db.run('DELETE FROM claims WHERE change_id = ?', id);
}

export const changesOfCall = (db: Database, callId: number): ChangeRow[] =>
  db.all<ChangeRow>('SELECT * FROM changes WHERE call_id = ? ORDER BY id', callId);

export function readChange(db: Database, id: number): ChangeRow {
  const row = db.get<ChangeRow>('SELECT * FROM changes WHERE id = ?', id);
  if (row) return row;
  throw new Problem(
    `There is no saved version ${id}. It may have been cleaned away.`,
    `没有编号为 ${id} 的版本，它可能已被清理。`,
  );
}

export function addLoss(db: Database, callId: number, path: string): void {
  db.run('INSERT OR IGNORE INTO losses VALUES (?, ?)', callId, path);
}

/** The condition for a change that a session's history lists. git's are one line there instead. */
export const IS_LISTED = 'NOT is_companion AND (git IS NULL OR base_mode IS NOT NULL)';
