import type { Database } from '../../store/database';
import { type FormatRun, isFailure } from './types';

const RUNS_KEPT = 2_000;
const PAUSE_MS = 5 * 60_000;
const TIMEOUTS_BEFORE_PAUSE = 2;
const EDITS_KEPT_MS = 7 * 24 * 3_600_000;
const RUN = 'at, file, tool, outcome, message, duration_ms AS durationMs';

export function recordRun(db: Database, project: string, sessionId: string, run: FormatRun): void {
  const { id } = db.run(
    `INSERT INTO format_runs (project, session_id, at, file, tool, outcome, message, duration_ms)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    project,
    sessionId,
    run.at,
    run.file,
    run.tool,
    run.outcome,
    run.message,
    run.durationMs,
  );
  if (id % 100 === 0) db.run('DELETE FROM format_runs WHERE id <= ?', id - RUNS_KEPT);
}

/** Of a session, of a project, or all. */
export function deleteRuns(db: Database, { sessionId, project }: { sessionId?: string; project?: string }): void {
  db.run(
    'DELETE FROM format_runs WHERE session_id = coalesce(?, session_id) AND project = coalesce(?, project)',
    sessionId ?? null,
    project ?? null,
  );
}

export function recentRuns(db: Database, project: string, limit: number): (FormatRun & { id: number })[] {
  return db.all(`SELECT id, ${RUN} FROM format_runs WHERE project = ? ORDER BY id DESC LIMIT ?`, project, limit);
}

/** The latest run of each tool, where that was a failure. */
export function standingFailures(db: Database, project: string): FormatRun[] {
  return db
    .all<FormatRun>(`SELECT max(id), ${RUN} FROM format_runs WHERE project = ? GROUP BY tool`, project)
    .filter(({ outcome }) => isFailure(outcome));
}

export function lastRunOf(db: Database, project: string, tool: string): FormatRun | undefined {
  return db.get(
    `SELECT ${RUN} FROM format_runs WHERE project = ? AND tool = ? ORDER BY id DESC LIMIT 1`,
    project,
    tool,
  );
}

export function lastRunOn(db: Database, project: string, sessionId: string, file: string): FormatRun | undefined {
  return db.get(
    `SELECT ${RUN} FROM format_runs WHERE project = ? AND session_id = ? AND file = ? AND outcome IN ('syntax', 'formatted')
     ORDER BY id DESC LIMIT 1`,
    project,
    sessionId,
    file,
  );
}

/** A tool that keeps hanging would make every edit wait for its time-out. */
export function isPaused(db: Database, project: string, sessionId: string, tool: string, now: number): boolean {
  const runs = db.all<FormatRun & { sessionId: string }>(
    `SELECT ${RUN}, session_id AS sessionId FROM format_runs WHERE project = ? AND tool = ? ORDER BY id DESC LIMIT ?`,
    project,
    tool,
    TIMEOUTS_BEFORE_PAUSE,
  );
  const hangs = runs.filter((run) => run.outcome === 'timeout' && run.sessionId === sessionId);
  return hangs.length === TIMEOUTS_BEFORE_PAUSE && hangs.some(({ at }) => now - at < PAUSE_MS);
}

export interface Edit {
  file: string;
  agentId: string;
  at: number;
}

export function rememberEdit(db: Database, sessionId: string, { file, agentId, at }: Edit): void {
  db.run('INSERT OR REPLACE INTO format_edits VALUES (?, ?, ?, ?)', sessionId, file, agentId, at);
}

/** The edited files that wait to be formatted when the turn ends. */
export function pendingEdits(db: Database, sessionId: string): Edit[] {
  return db.all('SELECT file, agent_id AS agentId, at FROM format_edits WHERE session_id = ?', sessionId);
}

/** A file that has been edited again since stays pending. */
export function forgetEdits(db: Database, sessionId: string, edits: readonly Edit[], now: number): void {
  db.transaction(() => {
    for (const { file, at } of edits) {
      db.run('DELETE FROM format_edits WHERE session_id = ? AND file = ? AND at = ?', sessionId, file, at);
    }
    db.run('DELETE FROM format_edits WHERE at < ?', now - EDITS_KEPT_MS);
  });
}
