import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnosticsReport } from '../../src/features/settings/diagnostics-report';
import { databaseFile } from '../../src/store/database-file';
import { writeDiagnostic } from '../../src/store/diagnostics';
import { payloadOf, sendHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const stop = (sandbox) => sendHook(sandbox, payloadOf(sandbox, 'Stop', { last_assistant_message: 'after' }));
const writeToGit = (sandbox) =>
  sendHook(
    sandbox,
    payloadOf(sandbox, 'PreToolUse', {
      tool_name: 'Write',
      tool_input: { file_path: join(sandbox.project, '.git/HEAD'), content: '' },
    }),
  );

async function connectedRepository() {
  const sandbox = await createSandbox().install();
  sandbox.write('.git/HEAD', 'ref: refs/heads/main\n');
  const { store } = sandbox.engine();
  store.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  return { sandbox, store, file: databaseFile(sandbox.data) };
}

test.each([
  ['header', 0, 'closed'],
  ['tables', 3 * 4096, 'closed'],
  ['header', 0, 'open'],
  ['tables', 3 * 4096, 'open'],
])(
  'a database with damaged %s (from byte %i) is set aside whole with the app %s, and the guard holds',
  async (_part, from, state) => {
    const { sandbox, store, file } = await connectedRepository();
    store.close();
    const damaged = readFileSync(file).fill('damage', from);
    writeFileSync(file, damaged);
    if (state === 'open') await startApp(sandbox);

    expect((await writeToGit(sandbox)).reply.hookSpecificOutput.permissionDecision).toBe('deny');
    await stop(sandbox);

    const aside = readdirSync(sandbox.data).filter((name) => /\.damaged-.*Z$/.test(name));
    expect(aside.map((name) => readFileSync(join(sandbox.data, name)).equals(damaged))).toEqual([true]);
    const bodies = store.db.all('SELECT body FROM notices').map(({ body }) => body);
    expect(bodies).toEqual(expect.arrayContaining([expect.stringContaining(aside[0]), 'after']));
  },
);

test('a database from a newer version is refused untouched, the session is told, and the guard holds', async () => {
  const { sandbox, store, file } = await connectedRepository();
  store.db.exec('PRAGMA user_version = 99; PRAGMA wal_checkpoint(TRUNCATE)');
  store.close();
  const before = readFileSync(file);

  const start = await sendHook(sandbox, payloadOf(sandbox, 'SessionStart', { source: 'startup' }));
  expect(start.reply.systemMessage).toMatch(/^Hooktray: .*newer Hooktray \(format 99\)[^\n]*$/);
  expect((await writeToGit(sandbox)).reply.hookSpecificOutput.permissionDecision).toBe('deny');
  expect(await sandbox.cli(['log'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Hooktray') });
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('hooks that start together on an empty data folder all get recorded', async () => {
  const sandbox = await createSandbox().install();
  for (const name of readdirSync(sandbox.data)) if (name.includes('.db')) rmSync(join(sandbox.data, name));
  await Promise.all(Array.from({ length: 12 }, () => stop(sandbox)));
  expect(sandbox.engine().store.db.all('SELECT kind FROM notices')).toEqual(Array(12).fill({ kind: 'finished' }));
});

test('text after a NUL is kept', () => {
  const { db } = createSandbox().engine().store;
  expect(db.get('SELECT ? AS text', 'a\0b')).toEqual({ text: 'a␀b' });
  expect(db.get('SELECT :text AS text', { text: 'a\0b' })).toEqual({ text: 'a␀b' });
});

test('the diagnostics log rotates, and its report holds no secret and no home folder', () => {
  const sandbox = createSandbox();
  const secret = ['ghp', 'a1B2'.repeat(9)].join('_');
  for (let entry = 0; entry < 500; entry++)
    writeDiagnostic(sandbox.data, 'test', `${sandbox.home}/x ${secret} ${'long '.repeat(2_000)}`);
  const logs = readdirSync(sandbox.data).filter((name) => name.startsWith('diagnostics'));
  expect(logs).toEqual(['diagnostics.log', 'diagnostics.log.1']);
  for (const name of logs) {
    expect(statSync(join(sandbox.data, name)).size).toBeLessThan(1.1 * 2 ** 20);
    expect(sandbox.read(join(sandbox.data, name))).not.toContain(secret);
  }
  const report = diagnosticsReport(sandbox.engine());
  expect(report).toContain('test: ~/x');
  expect(report).not.toContain(sandbox.home);
});
