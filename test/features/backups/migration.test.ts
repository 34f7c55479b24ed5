import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BACKUPS_SCHEMA } from '../../../src/store/migrations';
import { backupRig, openVault, shell, sqlite } from '../../support/backups';

const COPIED = ['contents', 'entries', 'snapshots', 'turns', 'calls', 'changes', 'claims'];
/** The values of the columns that format 2 adds. */
const ADDED = { changes: [null, null, null], claims: [0] };

/** Rewrites the backups as version 0.2.0 stored them. */
function rewriteInFormat1(sandbox) {
  const file = join(sandbox.data, 'backups.db');
  shell(sandbox, `mv '${file}' ../new.db`);
  for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true });
  const db = sqlite(file);
  db.exec(`PRAGMA journal_mode = WAL; ${BACKUPS_SCHEMA.migrations[0]}`);
  const columnsOf = (table) =>
    db
      .prepare('SELECT group_concat(name) AS names FROM pragma_table_info(?, ?)')
      .get(table, 'main')
      .names.replace('sighting', 'rival_group');
  db.exec(`PRAGMA user_version = 1;
    ATTACH '${sandbox.home}/new.db' AS new;
    ${COPIED.map((table) => `INSERT INTO main.${table} SELECT ${columnsOf(table)} FROM new.${table};`).join('\n')}
    INSERT INTO main.open_calls SELECT call_id, json_remove(state, '$.isSweepPartial') FROM new.open_calls;
    UPDATE main.entries SET stamp = 'd' || mode WHERE stamp LIKE 'd%'`);
  const rows = COPIED.map((table) => db.prepare(`SELECT * FROM main.${table}`).all().map(Object.values));
  db.close();
  return rows;
}

test('backups of format 1 migrate whole, with their open calls', async () => {
  const old = backupRig('exact', { 'a.txt': 'a', 'dir/b.txt': 'b', 'dir/c.txt': 'c' });
  const { sandbox } = old;
  const first = old.tree();
  await old.claude.write('a.txt', 'edited');
  await old.session('server').script('true', { tool_response: { backgroundTaskId: 'task-1' } });
  const { useId } = await old.claude.start('Bash', { command: 'rm dir/b.txt; make' });
  shell(sandbox, 'rm dir/b.txt');
  await old.preview();
  old.isClosedByTest = true;
  await old.engine.close();
  const rows = rewriteInFormat1(sandbox);
  expect(rows.every((table) => table.length > 0)).toBe(true);

  const db = openVault(sandbox);
  expect(db.get('PRAGMA user_version')).toEqual({ user_version: BACKUPS_SCHEMA.migrations.length });
  expect(COPIED.map((table) => db.all(`SELECT * FROM ${table}`).map(Object.values))).toEqual(
    rows.map((table, at) => table.map((row) => [...row, ...(ADDED[COPIED[at]] ?? [])])),
  );
  expect(db.all('SELECT is_background FROM open_calls')).toEqual([{ is_background: 1 }, { is_background: 0 }]);

  const rig = backupRig('exact', {}, sandbox);
  await rig.call(
    'end',
    { sessionId: 'session-1', agentId: '', useId },
    { how: 'ran', at: Date.now(), durationMs: 4000 },
  );
  expect(await rig.listed()).toEqual(['deleted dir/b.txt', 'modified a.txt']);
  await rig.undo();
  expect(rig.tree()).toEqual(first);
});

test('backups of a newer format are refused and left untouched', async () => {
  const rig = backupRig('exact', { 'a.txt': 'a' });
  const file = join(rig.sandbox.data, 'backups.db');
  const db = openVault(rig.sandbox);
  db.exec(`PRAGMA user_version = ${BACKUPS_SCHEMA.migrations.length + 1}`);
  db.close();
  const bytes = readFileSync(file);
  await expect(rig.changes()).rejects.toThrow(/newer Hooktray/);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});
