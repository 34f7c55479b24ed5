import type { Database } from '../../store/database';
import type { SessionStatus } from './types';

/** A session as it is stored. */
export interface SessionRow {
  id: string;
  project: string;
  repository: string;
  startFolder: string;
  pid: number | null;
  startedAt: number;
  endedAt: number | null;
  isLost: number;
  status: SessionStatus;
  changedAt: number;
  unseen: number;
  muted: number;
  terminal: string;
  source: string | null;
  backgroundCommands: number;
  backgroundAgents: number;
  givenTitle: string | null;
  generatedTitle: string | null;
  model: string | null;
  contextTokens: number | null;
  branch: string | null;
}

/** In the order of the ids. Unknown ones are left out. */
export const readRows = (db: Database, ids: string[]): SessionRow[] =>
  db.all(
    `SELECT s.id, s.project, coalesce(p.repository, s.project) AS repository, s.start_dir AS startFolder, s.pid,
       s.started_at AS startedAt, s.ended_at AS endedAt, s.is_lost AS isLost, a.status, a.changed_at AS changedAt,
       a.unseen, a.muted, a.terminal, a.source, a.background_commands AS backgroundCommands,
       a.background_agents AS backgroundAgents, a.given_title AS givenTitle, a.generated_title AS generatedTitle,
       a.model, a.context_tokens AS contextTokens, a.branch
     FROM json_each(?) wanted CROSS JOIN sessions s ON s.id = wanted.value
       CROSS JOIN session_activity a ON a.session_id = s.id LEFT JOIN projects p ON p.root = s.project
     ORDER BY wanted.key`,
    JSON.stringify(ids),
  );

const idsOf = (db: Database, sql: string): string[] => db.all<{ id: string }>(sql).map(({ id }) => id);

export const busyIds = (db: Database): string[] =>
  idsOf(db, "SELECT session_id AS id FROM session_activity WHERE status IN ('working', 'waiting')");

export const unseenFailureIds = (db: Database): string[] =>
  idsOf(db, "SELECT session_id AS id FROM session_activity WHERE unseen AND status = 'failed'");

/** Those that finished or failed in that time and have not been seen, the latest first. */
export const unseenSince = (db: Database, since: number, until: number): { id: string; status: SessionStatus }[] =>
  db.all(
    `SELECT session_id AS id, status FROM session_activity INDEXED BY activity_unseen
     WHERE unseen AND changed_at BETWEEN ? AND ? ORDER BY changed_at DESC`,
    since,
    until,
  );
