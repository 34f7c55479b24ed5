import { maskedStart } from '../lib/text/secrets';
import type { Database } from '../store/database';

const MAX_PROMPT_LENGTH = 4_000;

export function recordPrompt(db: Database, sessionId: string, id: string, text: string, at: number): void {
  const stored = maskedStart(text, MAX_PROMPT_LENGTH);
  db.run('INSERT OR IGNORE INTO prompts (session_id, id, text, at) VALUES (?, ?, ?, ?)', sessionId, id, stored, at);
}

export const promptText = (db: Database, sessionId: string, id: string): string =>
  db.get<{ text: string }>('SELECT text FROM prompts WHERE session_id = ? AND id = ?', sessionId, id)?.text ?? '';

/** Of a session, of a project, or all. */
export function deletePrompts(db: Database, { sessionId, project }: { sessionId?: string; project?: string }): void {
  db.run(
    `DELETE FROM prompts WHERE session_id = coalesce(:session, session_id)
       AND (:project IS NULL OR session_id IN (SELECT id FROM sessions WHERE project = :project))`,
    { session: sessionId ?? null, project: project ?? null },
  );
}

export const hasPromptsBefore = (db: Database, time: number): boolean =>
  db.get('SELECT 1 FROM (SELECT at FROM prompts ORDER BY rowid LIMIT 1) WHERE at < ?', time) !== undefined;

export const deletePromptsBefore = (db: Database, time: number): void =>
  void db.run('DELETE FROM prompts WHERE at < ?', time);

/** The latest ones, newest first. */
export const promptsOfSession = (
  db: Database,
  sessionId: string,
  limit: number,
): { id: string; text: string; at: number }[] =>
  db.all(
    'SELECT id, text, at FROM prompts WHERE session_id = ? ORDER BY at DESC, rowid DESC LIMIT ?',
    sessionId,
    limit,
  );
