// The Inbox, the guard and the formatter keep their own lines about a call. These go when its entry goes.
import type { Database } from '../../store/database';

/** Call it in a transaction, while the entries are still there. `ids` is a JSON array. */
export function deleteQuotes(db: Database, ids: string): void {
  const stopped = 'WHERE e.id IN (SELECT value FROM json_each(:ids)) AND notice_keys IS NOT NULL';
  if (!db.get(`SELECT 1 FROM log_entries e ${stopped}`, { ids })) return;
  db.run(
    `DELETE FROM guard_hits WHERE (session_id, call) IN (SELECT session_id, use_id FROM log_entries e ${stopped})`,
    { ids },
  );
  db.run(`DELETE FROM notices WHERE key IN (SELECT k.value FROM log_entries e, json_each(notice_keys) k ${stopped})`, {
    ids,
  });
}

/** Notes the Inbox line that a verdict or a permission request may have left. */
export function linkNotice(db: Database, id: number, event: string, deliveryId: string): void {
  const key = event === 'PermissionRequest' ? `permission:${deliveryId}` : `guard ${deliveryId}`;
  db.run(
    "UPDATE log_entries SET notice_keys = json_insert(coalesce(notice_keys, '[]'), '$[#]', ?) WHERE id = ?",
    key,
    id,
  );
}

/** Of a session, of a project, or all. */
export function deletePromptsAndRuns(db: Database, whole: { sessionId?: string; project?: string }): void {
  const parameters = { session: whole.sessionId ?? null, project: whole.project ?? null };
  db.run(
    `DELETE FROM prompts WHERE session_id = coalesce(:session, session_id)
       AND (:project IS NULL OR session_id IN (SELECT id FROM sessions WHERE project = :project))`,
    parameters,
  );
  db.run(
    'DELETE FROM format_runs WHERE session_id = coalesce(:session, session_id) AND project = coalesce(:project, project)',
    parameters,
  );
}
