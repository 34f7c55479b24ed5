import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopBackgroundEngine } from '../../src/core/background-engine';
import { MAX_WAITING_WRITES } from '../../src/core/writes';
import { databaseFile } from '../../src/store/database-file';
import { sqlite } from '../support/backups';
import { decisionOn } from '../support/engines';
import { payloadOf, sendHook } from '../support/hooks';
import { liveEngine } from '../support/live-engine';
import { callEvents, logged } from '../support/log';
import { createSandbox, ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';

/** Holds the write lock as another program would. Gives the function that lets go. */
function lock(sandbox) {
  const other = sqlite(databaseFile(sandbox.data));
  other.exec('BEGIN IMMEDIATE');
  sandbox.onCleanup(() => other.isOpen && other.close());
  return () => other.close();
}

test.each(['open', 'closed'])(
  'with the app %s, a locked database holds no hook, and all is recorded later',
  async (state) => {
    const sandbox = await createSandbox().install();
    if (state === 'open') await startApp(sandbox);
    const release = lock(sandbox);
    const { pre, post } = callEvents(sandbox, 'one', 'ls');
    const turn = [
      payloadOf(sandbox, 'SessionStart'),
      payloadOf(sandbox, 'UserPromptSubmit', { prompt: 'list' }),
      pre,
      post(),
    ];
    for (const payload of turn) expect(await sendHook(sandbox, payload)).toMatchObject({ code: 0, stdout: '' });
    expect(await decisionOn(sandbox, 'rm -rf ~')).toBe('deny');
    await sendHook(sandbox, payloadOf(sandbox, 'Stop'));
    const engine = sandbox.engine();
    expect(logged(engine)).toEqual([]);

    release();
    const notices = () => engine.store.db.all('SELECT kind FROM notices ORDER BY id');
    await expect.poll(notices).toEqual([{ kind: 'blocked' }, { kind: 'finished' }]);
    expect(logged(engine)).toMatchObject([
      { command: 'ls', outcome: 'succeeded', prompt: 'list' },
      { outcome: 'denied' },
    ]);
  },
);

test('a lock on a database that has yet to be migrated loses nothing either', async () => {
  const sandbox = await createSandbox().install();
  await stopBackgroundEngine(sandbox.data);
  cpSync(join(ROOT, 'test/fixtures/format-1/hooktray.db'), databaseFile(sandbox.data));
  const release = lock(sandbox);
  expect(await decisionOn(sandbox, 'touch new.txt')).toBeUndefined();
  release();
  await expect.poll(() => logged(sandbox.engine(), { query: 'touch new' })).toHaveLength(1);
});

test('a request is shown and answered while the database is locked', async () => {
  const live = liveEngine();
  await live.send('SessionStart');
  const release = lock(live.sandbox);
  const reply = live.send('PermissionRequest', { tool_name: 'WebFetch', tool_input: { url: 'https://example.com' } });
  await expect.poll(live.queue).toHaveLength(1);
  await live.call('requests.answer', { id: (await live.queue())[0], answer: { type: 'allow' } });
  expect((await reply).hookSpecificOutput.decision).toEqual({ behavior: 'allow' });
  await expect(live.call('inbox.clearHistory')).rejects.toThrow('is locked by another program');
  release();
  await expect.poll(() => live.call('inbox.history', { limit: 9 })).toMatchObject([{ outcome: 'allowed' }]);
});

test('waiting writes keep their order, one that fails stops no other, and their number has a limit', async () => {
  const sandbox = createSandbox();
  const { writes, store } = sandbox.engine();
  store.db.exec('CREATE TABLE numbers (n)');
  const release = lock(sandbox);
  const insert = (n) => writes.add(() => store.db.run('INSERT INTO numbers VALUES (?)', n));
  writes.add(() => store.db.exec('INSERT INTO numbers VALUES (-1); nonsense'));
  for (let n = 1; n < MAX_WAITING_WRITES; n++) insert(n);
  expect(() => insert(0)).toThrow('is locked');
  release();
  await writes.written;
  expect(store.db.get('SELECT count(*) AS count, total(n = rowid) AS inOrder FROM numbers')).toEqual({
    count: MAX_WAITING_WRITES - 1,
    inOrder: MAX_WAITING_WRITES - 1,
  });
});
