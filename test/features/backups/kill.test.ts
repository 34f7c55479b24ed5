import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backupRig, hookedSession, openVault, shell } from '../../support/backups';
import { CLI } from '../../support/sandbox';
import { startApp } from '../../support/served-app';

const manyFiles = (count, content) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`d${at % 10}/f${at}`, content(at)]));

/** Kills the process at the first moment when `isHalfWay` holds. */
async function killHalfWay(child, isHalfWay) {
  await expect.poll(isHalfWay, { interval: 1, timeout: 30_000 }).toBe(true);
  child.kill('SIGKILL');
  await expect.poll(() => child.signalCode).toBe('SIGKILL');
}

const count = (db, table) => db.get(`SELECT count(*) AS count FROM ${table}`).count;

test('the app killed during its first snapshot: the waiting command is still protected, and earlier versions stay', async () => {
  const rig = backupRig('exact', { 'early.txt': 'early', ...manyFiles(400, () => randomBytes(60_000)) });
  const { sandbox } = rig;
  await sandbox.install();
  const first = rig.tree();
  const app = await startApp(sandbox);
  const claude = hookedSession(sandbox);
  await claude.write('early.txt', 'acknowledged');
  const db = openVault(sandbox);

  const command = claude.script('rm -r d3; echo > d9/f9');
  await killHalfWay(app.child, () => count(db, 'entries') > 10);
  expect(db.get('SELECT status FROM snapshots')).toEqual({ status: 'saving' });
  await command;

  expect(await sandbox.cli(['undo', '--yes'])).toMatchObject({ code: 0 });
  expect([rig.tree(), db.get('PRAGMA integrity_check')]).toEqual([first, { integrity_check: 'ok' }]);
});

test('the app killed while it records the end of a command: no change is lost or listed twice', async () => {
  const rig = backupRig(
    'exact',
    manyFiles(400, (at) => `file ${at}`),
  );
  const { sandbox } = rig;
  await sandbox.install();
  const first = rig.tree();
  const app = await startApp(sandbox);
  const db = openVault(sandbox);
  const command = hookedSession(sandbox).run('Bash', { command: 'make' }, () => {
    for (const [path, content] of Object.entries(manyFiles(400, () => randomBytes(60_000))))
      sandbox.write(path, content);
  });
  await killHalfWay(app.child, () => count(db, 'changes') > 0);
  expect(count(db, 'changes')).toBeLessThan(400);
  await command;
  await hookedSession(sandbox).event('Stop');
  await expect.poll(() => count(db, 'open_calls')).toBe(0);
  expect(db.all('SELECT count(*) AS count, doubt FROM changes GROUP BY doubt')).toEqual([{ count: 400, doubt: null }]);
  await rig.undo();
  expect(rig.tree()).toEqual(first);
});

test.each(['--finish', '--roll-back'])(
  'a restore killed half-way is offered at the next start, and %s completes it',
  async (option) => {
    const rig = backupRig(
      'exact',
      manyFiles(600, (at) => `file ${at}`),
    );
    const { sandbox } = rig;
    const first = rig.tree();
    await rig.claude.script(
      'rm -r d0 d5; for f in d[1-4]/*; do echo new > $f; done; rm d9/f9; mkdir d9/f9; echo > d9/f9/x',
    );
    const last = rig.tree();

    await killHalfWay(sandbox.start(process.execPath, [CLI, 'undo', '--yes']).child, () =>
      existsSync(join(sandbox.project, 'd0/f10')),
    );
    expect([first, last]).not.toContainEqual(rig.tree());
    expect(await sandbox.cli(['undo', '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('cut short'),
    });
    await startApp(sandbox);
    await expect
      .poll(() => rig.engine.store.db.all("SELECT kind FROM notices WHERE key LIKE 'restore:%'"))
      .toHaveLength(1);

    sandbox.write('d4/f4', 'by hand, after the crash');
    expect(await sandbox.cli(['restore', option])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Not restored: d4\/f4: [^\n]*\n$/),
    });
    expect(rig.tree()).toEqual({
      ...(option === '--finish' ? first : last),
      '/d4/f4': '100644 by hand, after the crash',
    });
    expect(await rig.call('interrupted')).toEqual([]);
  },
);

test('cleaning killed half-way keeps everything that was to be kept', async () => {
  const rig = backupRig('exact', { 'kept.bin': randomBytes(200_000) });
  const { sandbox } = rig;
  const first = rig.tree();
  shell(sandbox, 'for i in 1 2 3 4; do (cat kept.bin; head -c 12000000 /dev/urandom) > old$i; done');
  await rig.session('old').script('rm old*');
  await rig.session('old').event('SessionEnd');
  const db = openVault(sandbox);
  db.exec('UPDATE turns SET at = 0');
  await rig.claude.script('rm kept.bin');
  const before = count(db, 'contents');

  await killHalfWay(
    sandbox.start(process.execPath, [CLI, 'backups', '--clean']).child,
    () => count(db, 'contents') < before,
  );
  expect(count(db, 'contents')).toBeGreaterThan(100);
  expect(await sandbox.cli(['backups', '--clean'])).toMatchObject({ code: 0 });
  expect(count(db, 'contents')).toBeLessThan(100);
  await rig.undo();
  expect([rig.tree(), db.get('PRAGMA integrity_check')]).toEqual([first, { integrity_check: 'ok' }]);
});
