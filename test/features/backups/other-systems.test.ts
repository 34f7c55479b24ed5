import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { backupRig, runJobsOnThisThread, shell } from '../../support/backups';

const NOT_PERMITTED = Object.assign(new Error('operation not permitted'), { code: 'EPERM' });

/** Stands in for APFS: a file answers to its name in any Unicode normalisation, and is listed as it was made. */
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const { basename, dirname, join } = await import('node:path');
  const stored = (path) => {
    if (typeof path !== 'string' || !/[^ -~]/.test(path) || fs.existsSync(path)) return path;
    const [folder, name] = [stored(dirname(path)), basename(path)];
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return join(folder, names.find((other) => other.normalize() === name.normalize()) ?? name);
  };
  const lenient =
    (call) =>
    (path, ...rest) =>
      call(stored(path), ...rest);
  const calls = ['existsSync', 'lstatSync', 'openSync', 'readdirSync', 'unlinkSync', 'writeFileSync'];
  return {
    ...fs,
    ...Object.fromEntries(calls.map((name) => [name, lenient(fs[name])])),
    realpathSync: Object.assign(lenient(fs.realpathSync), { native: lenient(fs.realpathSync.native) }),
    symlinkSync: vi.fn(fs.symlinkSync),
    renameSync(from, to) {
      // Windows refuses this, and Wine does not.
      const isReadOnly = fs.existsSync(to) && !(fs.statSync(to).mode & 0o200);
      if (process.platform === 'win32' && isReadOnly) throw NOT_PERMITTED;
      fs.renameSync(stored(from), stored(to));
    },
  };
});

beforeEach(runJobsOnThisThread);

const [COMPOSED, DECOMPOSED] = ['NFC', 'NFD'].map((form) => 'café한.txt'.normalize(form));

test('a file that is named in another normalisation is one file', async () => {
  const rig = backupRig('exact', { [DECOMPOSED]: 'one' });
  const before = rig.tree();
  await rig.claude.script('true');
  await rig.claude.write(COMPOSED, 'two');
  await rig.claude.run('Bash', { command: 'make' }, () => rig.sandbox.write(COMPOSED, 'three'));
  expect(await rig.listed()).toEqual([`modified ${DECOMPOSED}`, `modified ${DECOMPOSED}`]);
  expect([(await rig.undo()).failed, rig.tree()]).toEqual([[], before]);
});

test.each([
  [COMPOSED, DECOMPOSED],
  [DECOMPOSED, COMPOSED],
])('a file that is made again in another normalisation gets its first name back', async (first, second) => {
  const rig = backupRig('exact', { [first]: 'one' });
  const before = rig.tree();
  await rig.claude.run('Write', { file_path: join(rig.sandbox.project, second) }, () => {
    rmSync(join(rig.sandbox.project, first));
    rig.sandbox.write(second, 'two');
  });
  expect([(await rig.undo()).failed, rig.tree()]).toEqual([[], before]);
});

test('a new file is seen although the disk decomposes its name, as HFS+ does', async () => {
  const rig = backupRig();
  await rig.claude.run('Write', { file_path: join(rig.sandbox.project, COMPOSED) }, () =>
    rig.sandbox.write(DECOMPOSED, 'new'),
  );
  expect(await rig.listed()).toEqual([`created ${DECOMPOSED}`]);
});

test.each(['cafe*', 'caf\u00e9*'])('the pattern %s finds a decomposed name outside the project', async (pattern) => {
  const rig = backupRig('exact', { [`../${DECOMPOSED}`]: 'one' });
  await rig.claude.run('Bash', { command: `rm ../${pattern}` }, () => rmSync(join(rig.sandbox.home, DECOMPOSED)));
  await rig.undo();
  expect(rig.sandbox.read(`../${DECOMPOSED}`)).toBe('one');
});

test('a tracked file in a generated folder is saved although git spells the folder otherwise', async () => {
  const rig = backupRig('exact', { [`${COMPOSED}/.cache/kept`]: 'one' });
  shell(rig.sandbox, `git init -q; git add .; mv ${COMPOSED} ${DECOMPOSED}`);
  await rig.claude.script(`echo two > ${DECOMPOSED}/.cache/kept`);
  expect(await rig.listed()).toEqual([`modified ${DECOMPOSED}/.cache/kept`]);
});

function asWindows(work) {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  return work().finally(() => platform.mockRestore());
}

test('a read-only file is replaced on Windows too', async () => {
  const rig = backupRig('exact', { 'a.txt': 'mine' });
  const before = rig.tree();
  await rig.claude.script('echo theirs > a.txt; chmod 444 a.txt');
  expect([(await asWindows(rig.undo)).failed, rig.tree()]).toEqual([[], before]);
});

test('without the privilege for symlinks, Windows gets a junction back, and is told why no other link comes', async () => {
  const rig = backupRig('exact', { 'z/a.txt': 'a' });
  const { project } = rig.sandbox;
  shell(rig.sandbox, 'ln -s "$PWD/z" junction; ln -s z/a.txt link');
  await rig.claude.script('rm -r junction link z; echo theirs > link');
  const realSymlink = symlinkSync.getMockImplementation();
  symlinkSync.mockImplementation((target, link, type) => {
    if (type !== 'junction') throw NOT_PERMITTED;
    realSymlink(target, link);
  });
  const { failed } = await asWindows(rig.undo).finally(() => symlinkSync.mockReset());
  expect(failed).toMatchObject([
    { path: join(project, 'link'), reason: { en: expect.stringMatching(/Developer Mode/) } },
  ]);
  expect([readlinkSync(join(project, 'junction')), rig.sandbox.read('link')]).toEqual([join(project, 'z'), 'theirs\n']);
  expect([(await rig.undo()).failed, rig.sandbox.read('link')]).toEqual([[], 'a']);
});
