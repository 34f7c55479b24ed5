import type { Database } from '../../store/database';
import { CERTAINTY, settleEntry } from './entries';

export interface OpenCall {
  id: number;
  outcome: 'running' | 'background';
  sessionId: string;
  useId: string;
  agentId: string | null;
  taskId: string | null;
}

/** Those of one session, or of all. There are only ever a few. */
export function openCalls(db: Database, sessionId: string | null = null): OpenCall[] {
  return db.all(
    `SELECT id, outcome, session_id AS sessionId, use_id AS useId, agent_id AS agentId, task_id AS taskId
     FROM log_entries INDEXED BY log_outcome
     WHERE outcome <> 'succeeded' AND outcome IN ('running', 'background') AND session_id = coalesce(?, session_id)`,
    sessionId,
  );
}

export function loseTrack(db: Database, { id, outcome }: OpenCall): void {
  const certainty = outcome === 'running' ? CERTAINTY.lostTrack : CERTAINTY.lostDetached;
  settleEntry(db, id, { outcome: 'unknown', certainty });
}
