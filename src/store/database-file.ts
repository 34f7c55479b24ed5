import { existsSync, linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from './database';
import { prepareDataFolder } from './locations';
import { MAIN_SCHEMA, type Schema } from './migrations';

export function databaseFile(data: string, schema: Schema = MAIN_SCHEMA): string {
  return join(data, schema.file);
}

/**
 * Builds the database under another name and links it into place. SQLite does not wait for the lock when it switches to
 * WAL, so processes that start together must never see a half-made file.
 */
function createDatabase(file: string, schema: Schema): void {
  const draft = `${file}.${process.pid}-${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(draft, '', { mode: 0o600 });
    new Database(draft, schema).close();
    // Windows cannot remove a second link while another process has the file open, so there the draft is renamed.
    if (process.platform !== 'win32') linkSync(draft, file);
    else if (!existsSync(file)) renameSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function openDatabase(data: string, schema: Schema = MAIN_SCHEMA, isImpatient = false): Database {
  const file = databaseFile(data, schema);
  if (!existsSync(file)) {
    prepareDataFolder(data);
    createDatabase(file, schema);
  }
  return new Database(file, schema, isImpatient);
}
