import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { callEngine } from '../../src/core/api/engine-api';
import { MAIN_SCHEMA } from '../../src/store/migrations';
import { createSandbox, ROOT } from '../support/sandbox';

// The folder was written by version 0.1.0 during a session of the real client. It is never made again.
test('a data folder of format 1 opens whole', async () => {
  const sandbox = createSandbox();
  cpSync(join(ROOT, 'test/fixtures/format-1'), sandbox.data, { recursive: true });
  const json = async (...args) => JSON.parse((await sandbox.cli([...args, '--json'])).stdout);

  expect(await json('log')).toMatchObject([
    { command: 'rm ledger.csv', outcome: 'denied' },
    { command: 'ls 缺失', exitCode: 2 },
    { command: 'echo second > notes.txt && rm tool.bin', exitCode: 0, prompt: 'Tidy up' },
  ]);
  expect(await json('log', '缺失')).toHaveLength(1);
  expect((await json('check', 'rm ledger.csv')).decision).toBe('deny');

  const versions = await json('backups');
  const restored = async (name) => {
    const copy = join(sandbox.root, name);
    await sandbox.cli(['restore', String(versions.find(({ path }) => path.endsWith(name)).id), '--to', copy]);
    return [readFileSync(copy), statSync(copy).mode & 0o777];
  };
  expect(await restored('notes.txt')).toEqual([Buffer.from('第一版\r\n'), 0o644]);
  expect(await restored('tool.bin')).toEqual([Buffer.from([0, 255, 1, 2]), 0o755]);

  const engine = sandbox.engine();
  const call = async (name, input?) => (await callEngine(engine, name, input)).value;
  expect((await call('preferences.alerts')).values.rate).toBe(1.25);
  expect((await call('inbox.history', { limit: 9 })).map(({ kind }) => kind)).toEqual(['finished', 'blocked', 'offer']);
  const [hook] = await call('hooks.switchedOff');
  expect(hook).toMatchObject({ event: 'Stop', handler: { command: 'say done' } });
  const first = (await call('hooks.history', { path: hook.path })).at(-1);
  expect((await call('hooks.version', { id: first.id })).content).toBe('{\n  "model": "opus"\n}\n');
  const [project] = await call('app.projects');
  expect(JSON.stringify(await call('projects.activity', { root: project.root }))).toContain('STAGE');
});

test("the doctor's stored findings are dropped from format 1, and other state stays", () => {
  const sandbox = createSandbox();
  const old = new DatabaseSync(sandbox.write(join(sandbox.data, MAIN_SCHEMA.file), ''));
  old.exec(`${MAIN_SCHEMA.migrations[0]} PRAGMA user_version = 1;
    INSERT INTO state VALUES ('hooks-check:/a', '{}'), ('connection:/a', '{}')`);
  old.close();
  const { db } = sandbox.engine().store;
  expect(db.all("SELECT key FROM state WHERE key LIKE '%:/a'")).toEqual([{ key: 'connection:/a' }]);
  expect(db.all("SELECT name FROM sqlite_schema WHERE name = 'settings_findings'")).toEqual([]);
});
