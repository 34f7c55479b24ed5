import type { Database } from './database';

export function readState<T>(db: Database, key: string): T | undefined {
  const row = db.get<{ value: string }>('SELECT value FROM state WHERE key = ?', key);
  return row && (JSON.parse(row.value) as T);
}

/** `undefined` forgets the key. */
export function writeState(db: Database, key: string, value: unknown): void {
  if (value === undefined) db.run('DELETE FROM state WHERE key = ?', key);
  else db.run('INSERT OR REPLACE INTO state (key, value) VALUES (?, ?)', key, JSON.stringify(value));
}
