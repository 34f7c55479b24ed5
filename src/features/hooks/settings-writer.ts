import type { Database } from '../../store/database';
import { writeUserFile } from '../../store/user-file';

export type VersionCause = 'outside' | 'connect' | 'disconnect';

/** Adds a state of the file to its history, unless it is already the latest. */
export function recordVersion(db: Database, path: string, content: string | null, cause: VersionCause): void {
  db.transaction(() => {
    const latest = db.get<{ content: string | null }>(
      'SELECT content FROM settings_versions WHERE path = ? ORDER BY id DESC LIMIT 1',
      path,
    );
    if (latest?.content === content) return;
    db.run(
      'INSERT INTO settings_versions (path, content, cause, at) VALUES (?, ?, ?, ?)',
      ...[path, content, cause, Date.now()],
    );
  });
}

export interface SettingsChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** The only way a settings file is written. What it replaces is in the history first, so it can be undone. */
export async function writeSettings(db: Database, change: SettingsChange, cause: VersionCause): Promise<void> {
  if (change.after === change.before) return;
  recordVersion(db, change.path, change.before, 'outside');
  await writeUserFile(change.path, change.before, change.after);
  recordVersion(db, change.path, change.after, cause);
}
