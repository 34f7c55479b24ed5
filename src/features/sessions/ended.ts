import { fold, searchTerms } from '../../lib/text/search-words';
import type { Database } from '../../store/database';

/** The latest first. One that was opened and left with no prompt is not worth finding. */
export function endedSessionIds(db: Database, query: string, limit: number): string[] {
  const words = searchTerms(query);
  const rows = db.iterate<{ id: string; text: string }>(
    `SELECT s.id, iif(?, concat_ws(char(10), s.id, s.project, a.branch, a.given_title, a.generated_title,
         (SELECT group_concat(text, char(10)) FROM prompts WHERE session_id = s.id)), '') AS text
     FROM sessions s INDEXED BY sessions_ended CROSS JOIN session_activity a ON a.session_id = s.id
     WHERE s.ended_at IS NOT NULL AND (EXISTS (SELECT 1 FROM prompts WHERE session_id = s.id)
       OR EXISTS (SELECT 1 FROM notices WHERE session_id = s.id))
     ORDER BY s.ended_at DESC`,
    words.length,
  );
  const ids: string[] = [];
  for (const { id, text } of rows) {
    const folded = fold(text);
    if (words.every((word) => folded.includes(word)) && ids.push(id) === limit) break;
  }
  return ids;
}
