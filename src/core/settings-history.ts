import { tryJsonObject } from '../lib/text/json-document';
import type { JsonObject } from '../lib/text/json-value';
import { isJsonObject, valueAt } from '../lib/text/json-value';
import { Problem } from '../lib/text/problem';
import type { Database } from '../store/database';
import type { Version, VersionCause } from './settings-version';

export const VERSIONS_KEPT = 200;

export interface StoredVersion {
  id: number;
  content: string | null;
}

export function latestVersion(
  db: Database,
  path: string,
  before: number = Number.MAX_SAFE_INTEGER,
): StoredVersion | undefined {
  return db.get(
    'SELECT id, content FROM settings_versions WHERE path = ? AND id < ? ORDER BY id DESC LIMIT 1',
    path,
    before,
  );
}

function countHooks({ hooks }: JsonObject): number {
  const groups = Object.values(isJsonObject(hooks) ? hooks : {}).flat();
  return groups.flatMap((group) => valueAt(group, ['hooks'])).filter(isJsonObject).length;
}

/** Adds a state of the file to its history, unless it is already the latest. */
export function recordVersion(db: Database, path: string, content: string | null, cause: VersionCause): void {
  db.transaction(() => {
    const latest = latestVersion(db, path);
    if (latest?.content === content) {
      // An open app's watcher may see a command's write before the command records it.
      if (cause !== 'outside') db.run('UPDATE settings_versions SET cause = ? WHERE id = ?', cause, latest.id);
      return;
    }
    const settings = content === null ? undefined : tryJsonObject(content);
    db.run(
      'INSERT INTO settings_versions (path, content, cause, at, hook_count) VALUES (?, ?, ?, ?, ?)',
      path,
      content,
      cause,
      Date.now(),
      settings ? countHooks(settings) : null,
    );
    db.run(
      `DELETE FROM settings_versions WHERE path = :path
       AND id <= (SELECT id FROM settings_versions WHERE path = :path ORDER BY id DESC LIMIT 1 OFFSET :kept)`,
      { path, kept: VERSIONS_KEPT },
    );
  });
}

/** Newest first. */
export function versionsOf(db: Database, path: string): Version[] {
  return db.all(
    'SELECT id, at, cause, hook_count AS hookCount FROM settings_versions WHERE path = ? ORDER BY id DESC',
    path,
  );
}

/** A version's text, and the text that it replaced. */
export function readVersion(db: Database, id: number): { content: string | null; previous: string | null } {
  const row = db.get<{ path: string; content: string | null }>(
    'SELECT path, content FROM settings_versions WHERE id = ?',
    id,
  );
  if (!row) throw new Problem('This version is no longer in the history.', '此版本已不在历史记录中。');
  return { content: row.content, previous: latestVersion(db, row.path, id)?.content ?? null };
}
