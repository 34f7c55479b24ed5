import { isRunning } from '../lib/system/processes';
import { maskedStart } from '../lib/text/secrets';
import type { Database } from '../store/database';
import type { Project } from '../store/project';
import { rememberProject } from '../store/projects';

const MAX_PROMPT_LENGTH = 4_000;
/** A session whose process is unknown counts as dead this long after it started. */
const UNWATCHED_LIFETIME_MS = 24 * 3_600_000;

export interface SeenSession {
  id: string;
  project: Project;
  startDir: string;
  pid: number | null;
  at: number;
}

/** Any event proves its session alive, since Hooktray may be connected in the middle of one. True if that is news. */
export function recordSession(db: Database, { id, project, startDir, pid, at }: SeenSession): boolean {
  if (db.get('SELECT 1 FROM sessions WHERE id = ? AND pid IS ? AND ended_at IS NULL', id, pid)) return false;
  db.transaction(() => {
    rememberProject(db, project, at);
    db.run(
      `INSERT INTO sessions (id, project, start_dir, pid, started_at) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET pid = excluded.pid, ended_at = NULL`,
      id,
      project.root,
      startDir,
      pid,
      at,
    );
  });
  return true;
}

export function endSession(db: Database, id: string, at: number): void {
  db.run('UPDATE sessions SET ended_at = ? WHERE id = ? AND ended_at IS NULL', at, id);
}

/** Ends the sessions whose client died without saying so, and returns the ids of the rest. */
export function liveSessionIds(db: Database, now: number = Date.now()): string[] {
  const open = db.all<{ id: string; pid: number | null; started_at: number }>(
    'SELECT id, pid, started_at FROM sessions WHERE ended_at IS NULL',
  );
  const live: string[] = [];
  for (const { id, pid, started_at } of open) {
    if (pid === null ? now - started_at < UNWATCHED_LIFETIME_MS : isRunning(pid)) live.push(id);
    else endSession(db, id, now);
  }
  return live;
}

export function recordPrompt(db: Database, sessionId: string, id: string, text: string, at: number): void {
  const stored = maskedStart(text, MAX_PROMPT_LENGTH);
  db.run('INSERT OR IGNORE INTO prompts (session_id, id, text, at) VALUES (?, ?, ?, ?)', sessionId, id, stored, at);
}
