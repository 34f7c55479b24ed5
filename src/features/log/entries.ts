import { fold } from '../../lib/text/search-words';
import type { Database } from '../../store/database';
import { queueForIndex, removeFromIndex } from './search-index';
import type { LogKind, LogOutcome } from './types';

export const MAX_COMMAND_LENGTH = 1_000_000;

/** Events come out of order and twice, so an outcome gives way only to one that is known better. */
export const CERTAINTY = { started: 0, lostTrack: 1, inferred: 2, detached: 3, lostDetached: 4, reported: 5 } as const;

export interface CallResult {
  outcome: LogOutcome;
  certainty: number;
  exitCode?: number;
  durationMs?: number;
  /** Already masked. */
  output?: string;
  taskId?: string;
}

/** Its text is already masked. */
export interface NewEntry {
  at: number;
  kind: LogKind;
  tool: string;
  command: string;
  sessionId: string;
  useId: string;
  project: string;
  cwd: string;
  description?: string;
  promptId?: string;
  agentId?: string;
  agentType?: string;
  permissionMode?: string;
}

function foldedIfOther(command: string): string | null {
  const folded = fold(command);
  return folded === command ? null : folded;
}

export interface KnownEntry {
  id: number;
  command: string;
}

export function findEntry(db: Database, sessionId: string, useId: string): KnownEntry | undefined {
  return db.get('SELECT id, command FROM log_entries WHERE session_id = ? AND use_id = ?', sessionId, useId);
}

/** Call it in a transaction. Returns the id. */
export function addEntry(db: Database, entry: NewEntry, outcome: LogOutcome = 'running'): number {
  const { kind, tool, command, sessionId, useId, project, cwd } = entry;
  const optional = [entry.description, entry.promptId, entry.agentId, entry.agentType, entry.permissionMode];
  const values = [kind, outcome, tool, sessionId, useId, project, cwd, command, foldedIfOther(command)];
  for (let id = Math.round(entry.at); ; id++) {
    const { changes } = db.run(
      `INSERT INTO log_entries (id, kind, outcome, tool, session_id, use_id, project, cwd, command, folded,
         description, prompt_id, agent_id, agent_type, permission_mode, certainty)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${CERTAINTY.started}) ON CONFLICT (id) DO NOTHING`,
      id,
      ...values,
      ...optional.map((value) => value ?? null),
    );
    if (changes === 0) continue;
    queueForIndex(db, id);
    return id;
  }
}

/** Call it in a transaction. */
export function replaceCommand(db: Database, id: number, command: string): void {
  removeFromIndex(db, id);
  db.run('UPDATE log_entries SET command = ?, folded = ? WHERE id = ?', command, foldedIfOther(command), id);
  queueForIndex(db, id);
}

export function settleEntry(db: Database, id: number, result: CallResult): void {
  const { outcome, certainty, exitCode = null, durationMs = null, taskId = null, output } = result;
  db.transaction(() => {
    const { changes } = db.run(
      `UPDATE log_entries SET outcome = ?, certainty = ?, exit_code = ?, duration_ms = ?, task_id = coalesce(?, task_id)
       WHERE id = ? AND certainty < ?`,
      outcome,
      certainty,
      exitCode,
      durationMs,
      taskId,
      id,
      certainty,
    );
    if (changes > 0 && output) db.run('INSERT OR REPLACE INTO log_outputs (id, output) VALUES (?, ?)', id, output);
  });
}
