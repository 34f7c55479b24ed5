import type { Database } from '../../store/database';
import type { TerminalAddress } from './terminal/address';
import type { SessionStatus } from './types';

export interface Activity {
  status: SessionStatus;
  changedAt: number;
  /** When the work that is still going on was asked for. */
  turnStartedAt: number | null;
  muted: number;
}

export function readActivity(db: Database, sessionId: string): Activity | undefined {
  return db.get<Activity>(
    `SELECT status, changed_at AS changedAt, turn_started_at AS turnStartedAt, muted
     FROM session_activity WHERE session_id = ?`,
    sessionId,
  );
}

export function openActivity(db: Database, sessionId: string, terminal: TerminalAddress, at: number): void {
  db.run(
    `INSERT INTO session_activity (session_id, status, changed_at, terminal) VALUES (?, 'ready', ?, ?)
     ON CONFLICT (session_id) DO UPDATE SET terminal = excluded.terminal`,
    sessionId,
    at,
    JSON.stringify(terminal),
  );
}

/** A turn lasts for as long as the session is working or waiting, background tasks included. */
export function setStatus(db: Database, sessionId: string, status: SessionStatus, at: number): void {
  db.run(
    `UPDATE session_activity SET status = :status, changed_at = :at,
       turn_started_at = CASE WHEN :status IN ('working', 'waiting') THEN coalesce(turn_started_at, :at) END
     WHERE session_id = :sessionId AND status != :status`,
    { sessionId, status, at },
  );
}

export function setMuted(db: Database, sessionId: string, muted: boolean): void {
  db.run('UPDATE session_activity SET muted = ? WHERE session_id = ?', Number(muted), sessionId);
}

export function readTerminal(db: Database, sessionId: string): TerminalAddress | undefined {
  const row = db.get<{ terminal: string }>('SELECT terminal FROM session_activity WHERE session_id = ?', sessionId);
  return row && (JSON.parse(row.terminal) as TerminalAddress);
}
