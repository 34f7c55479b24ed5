import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asOrdinaryUser, backupRig, commitAll, openVault, shell, sqlite, treeOf } from '../../support/backups';

const lines = (...words) => `${words.join('\n')}\n`;
const TEXT = lines('one', 'two', 'three', 'four', 'five');

test('a restore puts back bytes and mode, and can be undone, redone and undone again', async () => {
  const rig = backupRig('exact', { 'a.sh': 'first' });
  const { sandbox } = rig;
  shell(sandbox, 'chmod 750 a.sh');
  const first = rig.tree();
  await rig.claude.script('echo second > a.sh; chmod 600 a.sh');
  sandbox.write('a.sh', 'never seen by a hook');
  const last = rig.tree();
  let { callId } = await rig.call('restore', (await rig.changes())[0].id);
  for (const expected of [first, last, first, last]) {
    expect(rig.tree()).toEqual(expected);
    ({ callId } = await rig.undo({ kind: 'call', callId }));
  }
});

test('a version, or a deleted folder with its files, goes to another place', async () => {
  const rig = backupRig('exact', { 'docs/a.md': 'a', 'docs/deep/b.md': 'b', '../copies/a.md': 'in the way' });
  const { sandbox } = rig;
  const docs = treeOf(join(sandbox.project, 'docs'));
  await rig.claude.bash('rm -r docs');
  const idOf = async (path) => (await rig.changes({ path: join(sandbox.project, path) }))[0].id;
  await rig.call('restore', await idOf('docs'), join(sandbox.home, 'new/place'));
  const { callId } = await rig.call('restore', await idOf('docs/a.md'), join(sandbox.home, 'copies'));
  expect([treeOf(join(sandbox.home, 'new/place')), sandbox.read('../copies/a.md'), rig.tree()]).toEqual([
    docs,
    'a',
    {},
  ]);
  await rig.undo({ kind: 'call', callId });
  expect(sandbox.read('../copies/a.md')).toBe('in the way');
  await expect(rig.call('restore', await idOf('docs'), 'relative')).rejects.toThrow(/whole path/);
});

test('undoing a call, then a prompt, then the session takes each change back once', async () => {
  const rig = backupRig('exact', { 'a.txt': TEXT });
  const { sandbox, claude } = rig;
  await claude.prompt();
  await claude.bash('sed -i s/one/ONE/ a.txt');
  await claude.prompt();
  const middle = await claude.bash('sed -i s/three/THREE/ a.txt');
  await claude.bash('sed -i s/five/FIVE/ a.txt');
  sandbox.write('a.txt', `${sandbox.read('a.txt')}mine\n`);
  const [turn] = await rig.call('turns', { limit: 1 });

  await rig.undo({ kind: 'call', callId: (await rig.changes({ toolUseId: middle.useId }))[0].callId });
  expect(sandbox.read('a.txt')).toBe(lines('ONE', 'two', 'three', 'four', 'FIVE', 'mine'));
  await rig.undo({ kind: 'turn', turnId: turn.id });
  expect(sandbox.read('a.txt')).toBe(lines('ONE', 'two', 'three', 'four', 'five', 'mine'));
  const { callId } = await rig.undo();
  expect([sandbox.read('a.txt'), await rig.preview()]).toEqual([`${TEXT}mine\n`, []]);
  await rig.undo({ kind: 'call', callId });
  expect(await rig.preview()).toMatchObject([{ effect: 'merge' }]);
});

test("a hand edit between two of Claude's, and an uncertain change, stay unless chosen", async () => {
  const rig = backupRig('exact', { 'a.txt': TEXT });
  const { sandbox, claude } = rig;
  await claude.bash('sed -i s/one/ONE/ a.txt');
  shell(sandbox, 'sed -i s/two/hand/ a.txt');
  await claude.script('sed -i s/four/unsure/ a.txt', { duration_ms: 60_000 });
  await claude.bash('sed -i s/five/FIVE/ a.txt');
  expect(await rig.preview()).toMatchObject([{ doubt: null }, { doubt: 'long' }]);
  await rig.undo();
  expect(sandbox.read('a.txt')).toBe(lines('one', 'hand', 'three', 'unsure', 'five'));
  await rig.undo('session-1', () => true);
  expect(sandbox.read('a.txt')).toBe(lines('one', 'hand', 'three', 'four', 'five'));
});

test.each([
  ['the same line', 'sed -i s/two/claude/ a.txt', 'sed -i s/claude/mine/ a.txt'],
  ['a binary file', "printf '\\0a' >> a.txt", "printf '\\0b' >> a.txt"],
  ['a new file that was edited since', 'echo new > b.txt', 'echo mine >> b.txt'],
  ['a deleted file that was made again', 'rm a.txt', 'echo mine > a.txt'],
  ['a file that became a symlink', 'echo claude > a.txt', 'rm a.txt; ln -s ../victim a.txt'],
])('%s is a conflict, settled only by a choice', async (_, command, byHand) => {
  const rig = backupRig('exact', { 'a.txt': TEXT, '../victim': 'untouched' });
  const first = rig.tree();
  await rig.claude.bash(command);
  const cleanKeys = (await rig.preview()).map((item) => item.key);
  shell(rig.sandbox, byHand);
  const mine = rig.tree();
  expect(await rig.preview()).toMatchObject([{ isConflict: true }]);
  expect(await rig.call('undo', { kind: 'session', sessionId: 'session-1' }, cleanKeys)).toMatchObject({
    restored: [],
    failed: [{ reason: { en: expect.stringMatching(/since the preview/) } }],
  });
  expect(rig.tree()).toEqual(mine);
  const { callId } = await rig.undo('session-1', () => true);
  expect([rig.tree(), rig.sandbox.read('../victim')]).toEqual([first, 'untouched']);
  await rig.undo({ kind: 'call', callId });
  expect(rig.tree()).toEqual(mine);
});

test('a diff tells apart lines that are not UTF-8, and past 2 MB gives sizes only', async () => {
  const rig = backupRig('exact', { gbk: Buffer.from('\xc4\xe3\n', 'latin1'), long: 'x'.repeat(2 * 2 ** 20) });
  await rig.claude.script(String.raw`printf '\xba\xc3\n好\n' > gbk; echo >> long`);
  const compare = async (query) => rig.call('compare', (await rig.changes({ query }))[0].id, 'next');
  expect(await compare('/gbk')).toMatchObject({
    before: { text: '\\xC4\\xE3\n' },
    after: { text: '\\xBA\\xC3\n好\n' },
  });
  const { before, after } = await compare('/long');
  expect([before.kind, after]).toMatchObject(['text', { kind: 'large', size: 2 * 2 ** 20 + 1 }]);
});

test('a folder that has become a symlink is not followed', async () => {
  const rig = backupRig('exact', { 'src/a.txt': 'a', '../victim/a.txt': 'changed', '../victim/new.txt': 'new' });
  const victim = treeOf(join(rig.sandbox.home, 'victim'));
  await rig.claude.script('printf changed > src/a.txt; printf new > src/new.txt');
  shell(rig.sandbox, 'rm -r src; ln -s ../victim src');
  expect(await rig.preview()).toMatchObject([{ obstacle: 'symlink' }]);
  expect(await rig.undo('session-1', () => true)).toMatchObject({ restored: [] });
  for (const { id } of await rig.changes()) await rig.call('restore', id);
  expect(treeOf(join(rig.sandbox.home, 'victim'))).toEqual(victim);
});

test("a new folder stays if it has a person's file in it", async () => {
  const rig = backupRig();
  await rig.claude.write('made/deep/a.txt', 'a');
  rig.sandbox.write('made/mine.txt', 'mine');
  expect(await rig.undo()).toMatchObject({ failed: [] });
  expect(Object.keys(rig.tree())).toEqual(['/made', '/made/mine.txt']);
});

test('a restore during another call is not blamed on that call', async () => {
  const rig = backupRig('exact', { 'a.txt': 'a' });
  await rig.claude.write('a.txt', 'b');
  await rig.session('other').run('Bash', { command: 'make' }, () => rig.undo());
  expect([rig.sandbox.read('a.txt'), await rig.listed('other')]).toEqual(['a', []]);
});

test('damaged contents are never written, and are saved again when next seen', async () => {
  const rig = backupRig('exact', { 'a.txt': 'first', 'twin.txt': 'first' });
  await rig.claude.script('echo second > a.txt');
  openVault(rig.sandbox).run("UPDATE contents SET data = CAST('fxrst' AS BLOB) WHERE size = 5");
  expect(await rig.undo()).toMatchObject({
    restored: [],
    failed: [{ reason: { en: expect.stringMatching(/damaged/) } }],
  });
  expect([rig.sandbox.read('a.txt'), (await rig.changes())[0].isRestorable]).toEqual(['second\n', false]);
  await rig.session('later').script('rm twin.txt');
  await rig.undo('later');
  expect(rig.sandbox.read('twin.txt')).toBe('first');
});

describe('a SQLite database', () => {
  /** Copied while open, as after a crash: the newest row is in the write-ahead log alone. */
  function crashedDatabase({ sandbox }) {
    const db = sqlite(join(sandbox.home, 'source.db'));
    db.exec(
      "PRAGMA journal_mode = WAL; CREATE TABLE t (v); PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO t VALUES ('logged')",
    );
    shell(sandbox, 'cp ../source.db app.db; cp ../source.db-wal app.db-wal');
    db.close();
    return join(sandbox.project, 'app.db');
  }
  function rowsIn(file) {
    const db = sqlite(file);
    const rows = db.prepare('SELECT v FROM t').all();
    db.close();
    return rows.map((row) => row.v);
  }

  test('comes back with its journal, even when only the journal changed', async () => {
    const rig = backupRig();
    const file = crashedDatabase(rig);
    await rig.claude.script('rm app.db-wal');
    const db = sqlite(file);
    db.exec("INSERT INTO t VALUES ('later')");
    db.close();
    expect(await rig.preview()).toMatchObject([{ path: file, isConflict: true }]);
    const [{ id }] = await rig.changes();
    await rig.call('restore', id, join(rig.sandbox.home, 'copy.db'));
    await rig.call('restore', id);
    expect([rowsIn(file), rowsIn(join(rig.sandbox.home, 'copy.db'))]).toEqual([['logged'], ['logged']]);
  });

  test('is not restored while it is in use, and then loses the newer journal', async () => {
    const rig = backupRig();
    const file = crashedDatabase(rig);
    rowsIn(file);
    const db = sqlite(file);
    await rig.claude.run('Bash', { command: 'npm run migrate' }, () => db.exec('DELETE FROM t'));
    expect(await rig.preview()).toMatchObject([{ path: file, obstacle: 'in-use' }]);
    expect(await rig.undo('session-1', () => true)).toMatchObject({ restored: [] });
    db.close();
    await rig.undo('session-1', () => true);
    expect([readdirSync(rig.sandbox.project), rowsIn(file)]).toEqual([['app.db'], ['logged']]);
  });
});

test("the old shell hook's copies are listed and restored elsewhere, and their folder never changes", async () => {
  const rig = backupRig('exact', {
    '../.claude/backups/2026-03-01/app.test.js.140509.bak': 'old',
    '../.claude/backups/2026-03-02/文 档.md.090000.bak': 'newer',
    '../.claude/backups/2026-03-02/notes.txt': '',
    '../.claude/backups/.claude.json.backup.1': '{}',
  });
  const folder = join(rig.sandbox.claude, 'backups');
  const before = treeOf(folder);
  const listed = await rig.call('older', '', 10);
  expect(listed).toMatchObject([
    { name: '文 档.md' },
    { name: 'app.test.js', size: 3, savedAt: new Date(2026, 2, 1, 14, 5, 9).getTime() },
  ]);
  expect(await rig.call('previewOlder', listed[1].id)).toMatchObject({ after: { text: 'old' } });
  await rig.call('restoreOlder', listed[1].id, rig.sandbox.project);
  expect(rig.sandbox.read('app.test.js')).toBe('old');
  await expect(rig.call('restoreOlder', listed[1].id, folder)).rejects.toThrow(/its own files/);
  await expect(rig.call('previewOlder', '2026-03-01/../../x.000000.bak')).rejects.toThrow(/no backup/);
  expect(treeOf(folder)).toEqual(before);
});

test("the preview of the old hook's copy of an .env file names the values to hide", async () => {
  const rig = backupRig('exact', { '../.claude/backups/2026-03-01/.env.140509.bak': 'DB_PASSWORD=tr0ub4dor-horse\n' });
  expect((await rig.call('previewOlder', '2026-03-01/.env.140509.bak')).secrets).toEqual(['tr0ub4dor-horse']);
});

test('read-only files and folders are undone, redone, and stay read-only', async () => {
  const rig = backupRig('exact', { 'locked/a': 'a', 'locked/gone/b': 'b', 'open/c': 'c', 'frozen.txt': 'f' });
  const { sandbox } = rig;
  sandbox.onCleanup(() => shell(sandbox, 'chmod -R u+w .'));
  shell(sandbox, 'chmod 444 frozen.txt; chmod 555 locked/gone locked');
  const before = rig.tree();
  await rig.claude.script(`chmod -R u+w .; rm -r locked/gone; mkdir -p made/deep
    for f in locked/a locked/new open/c made/deep/d frozen.txt; do echo 2 > $f; done; chmod -R a-w ./*`);
  const after = rig.tree();
  const undone = await asOrdinaryUser(sandbox, rig.undo);
  expect([undone.failed, rig.tree()]).toEqual([[], before]);
  const redone = await asOrdinaryUser(sandbox, () => rig.undo({ kind: 'call', callId: undone.callId }));
  expect([redone.failed, rig.tree()]).toEqual([[], after]);
});

test.each([
  ['a file', 'chmod 000 a.txt'],
  ['a new file', 'echo new > b.txt', 'chmod 200 b.txt'],
  ['a folder', 'echo new > dir/deep/c.txt; mkdir dir/deep/made', 'chmod 000 dir/deep', 'chmod 644 dir'],
])('%s that its owner may no longer read is undone and redone', async (_, ...commands) => {
  const rig = backupRig('exact', { 'a.txt': 'a', 'dir/deep/c.txt': 'c' });
  const { sandbox } = rig;
  sandbox.onCleanup(() => shell(sandbox, 'chmod -R u+rwX .'));
  const before = rig.tree();
  for (const command of commands) {
    const call = await rig.claude.start('Bash', { command });
    shell(sandbox, command);
    await asOrdinaryUser(sandbox, call.end);
  }
  const modes = () => shell(sandbox, 'ls -ld * | cut -c1-10');
  const locked = modes();
  await asOrdinaryUser(sandbox, rig.preview);
  expect(modes()).toBe(locked);
  const undone = await asOrdinaryUser(sandbox, rig.undo);
  expect([undone.failed, rig.tree()]).toEqual([[], before]);
  const redone = await asOrdinaryUser(sandbox, () => rig.undo({ kind: 'call', callId: undone.callId }));
  expect([redone.failed, modes()]).toEqual([[], locked]);
});

describe('the command line', () => {
  test('undo --last-prompt tells prompts apart when the client gives them no ids', async () => {
    const rig = backupRig();
    const claude = rig.session('session-1', { prompt_id: undefined });
    for (const name of ['first', 'second']) {
      await claude.prompt();
      await claude.write(name, 'x');
    }
    expect(await rig.sandbox.cli(['undo', '--yes', '--last-prompt'])).toMatchObject({ code: 0 });
    expect(Object.keys(rig.tree())).toEqual(['/first']);
  });

  test('lists and restores, and tells a live session once', async () => {
    const rig = backupRig('exact', { 'a.txt': 'a', 'b.txt': 'b' });
    const { sandbox, claude } = rig;
    await claude.bash('rm a.txt b.txt');
    const listed = JSON.parse((await sandbox.cli(['backups', 'a.txt', '--json'])).stdout);
    expect(listed).toMatchObject([
      { path: join(sandbox.project, 'a.txt'), savedAt: expect.stringMatching(/^\d{4}-.*Z$/) },
    ]);
    expect((await sandbox.cli(['backups'])).stdout).toMatch(/deleted +b\.txt +Bash rm a\.txt b\.txt/);
    expect(await sandbox.cli(['restore', String(listed[0].id)])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Restored a.txt'),
    });
    expect(sandbox.read('a.txt')).toBe('a');
    expect((await claude.prompt()).hookSpecificOutput.additionalContext).toContain(join(sandbox.project, 'a.txt'));
    expect(await claude.prompt()).toBeNull();
    expect(await sandbox.cli(['restore', '999'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no saved version 999'),
    });
  });

  test('restore --to takes a folder that is yet to be made, and a ~ that no shell has expanded', async () => {
    const { sandbox, claude } = backupRig('exact', { 'a.txt': 'a' });
    await claude.bash('rm a.txt');
    await sandbox.cli(['restore', '1', '--to', 'out/']);
    await sandbox.cli(['restore', '1', '--to=~/copy.txt']);
    expect(['out/a.txt', '../copy.txt'].map(sandbox.read)).toEqual(['a', 'a']);
  });

  test.each([
    ['backups a.txt --clean', /takes no path/],
    ['restore --finish --to x', /cannot be used with/],
    ['undo --restore 1 --last-prompt', /cannot be used with/],
  ])('%s is refused, not half obeyed', async (line, reason) => {
    expect(await backupRig().sandbox.cli(line.split(' '))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(reason),
    });
  });

  test('undo needs --yes and one session, and lists but skips what is uncertain', async () => {
    const rig = backupRig('exact', { 'a.txt': 'a', 'b.txt': 'b' });
    const { sandbox } = rig;
    await rig.claude.write('a.txt', 'sure');
    await rig.claude.script('printf unsure > b.txt', { duration_ms: 60_000 });
    expect(await sandbox.cli(['undo'])).toMatchObject({ code: 1, stdout: expect.stringContaining('a.txt') });
    await rig.session('other').write('c.txt', 'c');
    expect(await sandbox.cli(['undo', '--yes'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/other.*\n.*session-1/),
      stderr: expect.stringContaining('--session'),
    });
    expect(sandbox.read('a.txt')).toBe('sure');
    expect(await sandbox.cli(['undo', '--yes', '--session', 'sess'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/b\.txt \(uncertain/),
    });
    expect(['a.txt', 'b.txt', 'c.txt'].map(sandbox.read)).toEqual(['a', 'unsure', 'c']);
  });

  test.each([[[]], [['--force']]])('undo --yes %j reverts the work tree after a commit', async (more) => {
    const rig = backupRig('exact', { 'a.txt': 'a' });
    const { sandbox } = rig;
    commitAll(sandbox);
    await rig.claude.write('a.txt', 'b');
    await rig.claude.bash('git commit -qam claude');
    expect(await sandbox.cli(['undo', '--yes', ...more])).toMatchObject({ code: 0 });
    expect([sandbox.read('a.txt'), shell(sandbox, 'git show HEAD:a.txt')]).toEqual(['a', 'b']);
  });
});

test('an undo that cannot be recorded as done says that files have changed, and can be rolled back', async () => {
  const rig = backupRig('exact', { 'a.txt': 'first' });
  const { sandbox } = rig;
  await rig.claude.script('printf second > a.txt');
  const vault = openVault(sandbox);
  vault.exec("CREATE TRIGGER full BEFORE DELETE ON open_calls BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
  expect((await sandbox.cli(['undo', '--yes'])).stderr).toMatch(/cut short \(disk is full\).*restore --finish/);
  expect(sandbox.read('a.txt')).toBe('first');
  vault.exec('DROP TRIGGER full');
  expect((await sandbox.cli(['restore', '--roll-back'])).code).toBe(0);
  expect(sandbox.read('a.txt')).toBe('second');
});
