import type { Database } from '../../../store/database';
import type { NetFile } from './net-files';

/** Tells whether a file is marked as seen in the version that it has now. */
export function seenIn(db: Database, sessionId: string): (file: NetFile) => boolean {
  const marks = db.all<{ key: string }>(
    `SELECT version || ' ' || path AS key FROM turns JOIN calls ON turn_id = turns.id JOIN changes ON call_id = calls.id
     JOIN seen_files ON change_id = changes.id WHERE session_id = ?`,
    sessionId,
  );
  const keys = new Set(marks.map(({ key }) => key));
  return ({ ownVersion, path }) => keys.has(`${ownVersion} ${path}`);
}

export function markSeen(db: Database, files: NetFile[], isSeen: boolean): void {
  const sql = isSeen
    ? 'INSERT OR IGNORE INTO seen_files SELECT id, ? FROM changes WHERE call_id = ? AND path = ?'
    : 'DELETE FROM seen_files WHERE version = ? AND change_id IN (SELECT id FROM changes WHERE call_id = ? AND path = ?)';
  db.transaction(() => {
    for (const { ownVersion, callIds, path } of files) db.run(sql, ownVersion, callIds.at(-1) as number, path);
  });
}
