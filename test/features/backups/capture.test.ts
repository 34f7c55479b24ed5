import { chmodSync, existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesChangedInTurn, isCoveredByBackups, withBackup } from '../../../src/features/backups/links';
import { backupRig, commitAll, hookedSession, shell, treeOf, WATCHING_MODES } from '../../support/backups';
import { startApp } from '../../support/served-app';

const askedFor = (call) =>
  call.reply?.hookSpecificOutput.permissionDecision === 'ask' && call.reply.hookSpecificOutput.permissionDecisionReason;

describe.each(WATCHING_MODES)('with the %s watcher', (mode) => {
  test('saves what git itself throws away, and writes nothing into the repository', async () => {
    const rig = backupRig(mode, { 'a.txt': 'committed', '.gitignore': '*.local\n' });
    const { sandbox, claude } = rig;
    commitAll(sandbox);
    await claude.event('SessionStart');
    await claude.script('true');
    shell(
      sandbox,
      'printf uncommitted > a.txt; printf secret > keys.local; mkdir -p drafts/empty; printf idea > drafts/new.md',
    );
    if (mode === 'lossy') await rig.think();
    const before = rig.tree();
    const repository = rig.tree([]);
    await claude.script('true');
    expect(rig.tree([])).toEqual(repository);

    await claude.bash('git checkout -q . && git clean -qfdx');
    expect(Object.keys(rig.tree())).toEqual(['/.gitignore', '/a.txt']);
    await rig.undo();
    expect(rig.tree()).toEqual(before);
  });

  test('keeps every kind of name, link, mode and content', async () => {
    const rig = backupRig(mode, {
      'bom 文.txt': '\uFEFFa\r\n\tb',
      'line\nbreak': 'x',
      '-rf': '',
      '\uEF80\uFFFD': 'odd',
      'back\\slash*[a]': 'y',
    });
    shell(
      rig.sandbox,
      String.raw`mkdir $'d\xff' locked; printf '\0\1\377' > $'d\xff/caf\xe9'; ln -s $'no\xfewhere' dangling; ln -s locked to-folder
      echo x > locked/f; chmod 4755 locked/f; chmod 700 locked; head -c 300000 /dev/urandom > big.bin; mkfifo ../pipe; mv ../pipe .`,
    );
    const before = rig.tree(['pipe']);
    await rig.claude.script('find . -mindepth 1 ! -name pipe -delete; mkdir dangling; echo > locked');
    expect(await rig.undo()).toMatchObject({ failed: [] });
    expect(rig.tree(['pipe'])).toEqual(before);
  });

  test('sees a rewrite that keeps size and time, and one through a hard link from outside', async () => {
    const rig = backupRig(mode, { 'a.txt': 'one', 'linked.txt': 'one' });
    shell(rig.sandbox, 'ln linked.txt ../alias; cp -p a.txt ../model');
    await rig.claude.script('true');
    shell(rig.sandbox, 'printf two > a.txt; touch -r ../model a.txt; printf two > ../alias');
    if (mode === 'lossy') await rig.think();
    await rig.claude.script('rm a.txt linked.txt');
    await rig.undo();
    expect([rig.sandbox.read('a.txt'), rig.sandbox.read('linked.txt')]).toEqual(['two', 'two']);
  });

  test('leaves out generated folders, but not the tracked files in them', async () => {
    const rig = backupRig(mode, {
      'src/build/tool.js': 'tracked',
      'nested/dist/kept.js': 'tracked there',
      '.gitignore': '/dist/\n',
    });
    shell(
      rig.sandbox,
      'cd nested; git init -q; git add .; cd ..; git init -q; git add src; mkdir -p node_modules/x dist; echo 1 > node_modules/x/i.js; echo 1 > dist/app.js',
    );
    await rig.claude.script(
      'for f in src/build/tool.js nested/dist/kept.js node_modules/x/i.js dist/app.js; do echo 2 > $f; done; mkdir __pycache__',
    );
    expect(await rig.listed()).toEqual(['modified nested/dist/kept.js', 'modified src/build/tool.js']);

    const later = rig.session('later');
    await later.script('git add -f dist');
    expect(await rig.listed('later')).toEqual([]);
    await later.script('echo 1 > dist/extra; git rm -qrf dist');
    expect(await rig.listed('later')).toEqual(['created dist/extra', 'deleted dist/app.js']);
    expect(await rig.call('coverage', rig.sandbox.project)).toMatchObject({
      status: 'ready',
      skippedFolders: ['__pycache__', 'node_modules'].map((name) => join(rig.sandbox.project, name)),
    });
  });

  test.each([
    ['no repository', 'true', ['android/build', 'cmake/build', 'web/dist']],
    ['a repository', 'git init -q', ['cmake/build', 'ignored/out']],
    [
      'a dotfiles repository above',
      "git init -q ~; echo '*' > ~/.gitignore",
      ['android/build', 'cmake/build', 'web/dist'],
    ],
  ])('tells source in a folder called build from output, with %s', async (_, setup, generated) => {
    const files = [
      'src/build/deep/plan.py',
      'dist/install.sh',
      'vendor/model.py',
      'cmd/target/main.go',
      'assets/obj/cube.obj',
      'web/package.json',
      'web/build/webpack.js',
      'web/dist/app.js',
      'android/build.gradle',
      'android/build/a.apk',
      'cmake/build/CMakeCache.txt',
      'ignored/out/a.o',
    ];
    const rig = backupRig(mode, {
      ...Object.fromEntries(files.map((file) => [file, 'x'])),
      'ignored/.gitignore': 'out/',
      'web/.gitignore': 'build/*\r\n\r\n!build/webpack.js\r\n',
    });
    shell(rig.sandbox, setup);
    await rig.claude.script('true');
    rig.sandbox.write('src/build/later/new.py', 'x');
    if (mode === 'lossy') await rig.think();
    const source = Object.entries(rig.tree()).filter(
      ([name]) => !generated.some((top) => `${name}/`.startsWith(`/${top}/`)),
    );
    await rig.claude.script('rm -r ./*');
    await rig.undo();
    expect(rig.tree()).toEqual(Object.fromEntries(source));
  });

  test('saves files outside the project that a call names, and nothing else there', async () => {
    const rig = backupRig(mode, {
      'a.txt': 'new',
      '../out/a.txt': 'old',
      '../out/other': '1',
      '../gone/deep/f': 'f',
      '../logs/1.log': '1',
      '../conf/tool.ini': 'x',
      '../real': 'r',
      'node_modules/x/i.js': 'i',
    });
    const { sandbox, claude } = rig;
    shell(sandbox, 'ln -s ../real link');
    const tree = () => treeOf(sandbox.home, ['.hooktray', '.claude', 'other']);
    const before = tree();
    await claude.run('Bash', { command: 'cp -r a.txt ../out' }, () =>
      shell(sandbox, 'cp a.txt ../out; echo 2 > ../out/other'),
    );
    await claude.bash('rm -r ~/gone ../logs/*.log; echo more >> link; mkdir -p ../made/x; echo 1 > ../made/x/y');
    await claude.run('Bash', { command: 'tweak ../conf/tool.ini' }, () => sandbox.write('../conf/tool.ini', 'y'));
    await claude.write('../brand/new/file', 'x');
    await claude.write('node_modules/x/i.js', 'patched');
    await rig.undo();
    expect(tree()).toEqual(before);
    expect(sandbox.read('../out/other')).toBe('2\n');
  });

  test('follows a project whose folder is replaced', async () => {
    const rig = backupRig(mode, { 'a.txt': 'one' });
    await rig.claude.script('true');
    rmSync(rig.sandbox.project, { recursive: true });
    rig.sandbox.write('b.txt', 'two');
    await rig.claude.script('rm b.txt');
    expect(await rig.listed()).toEqual(['deleted b.txt']);
  });

  test('starts afresh when its database is damaged', async () => {
    const rig = backupRig(mode, { 'a.txt': 'one' });
    await rig.claude.script('true');
    for (const ending of ['', '-wal', '-shm']) rmSync(join(rig.sandbox.data, `backups.db${ending}`));
    writeFileSync(join(rig.sandbox.data, 'backups.db'), 'not a database'.repeat(1000));
    rig.expectsFaults = true;
    await (await rig.claude.start('Bash', { command: 'make' })).end();
    await rig.claude.script('echo two > a.txt');
    await rig.undo();
    expect(rig.sandbox.read('a.txt')).toBe('one');
  });
});

test('a burst that overflows the kernel queue loses no change', async () => {
  const rig = backupRig('exact', { 'a.txt': 'one', 'busy/x': '', 'busy/y': '' });
  const { sandbox } = rig;
  await sandbox.install();
  const app = await startApp(sandbox);
  const claude = hookedSession(sandbox);
  await claude.script('true');
  app.child.kill('SIGSTOP');
  const events = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')) + 100;
  for (let at = 0; at < events; at++) chmodSync(join(sandbox.project, at % 2 ? 'busy/x' : 'busy/y'), 0o644);
  sandbox.write('a.txt', 'two');
  app.child.kill('SIGCONT');
  await claude.script('rm a.txt');
  await rig.undo();
  expect(sandbox.read('a.txt')).toBe('two');
});

test('a command that runs in another worktree is followed there', async () => {
  const rig = backupRig('exact', { 'a.txt': 'one' });
  const { sandbox, claude } = rig;
  commitAll(sandbox);
  shell(sandbox, 'git worktree add -q ../side; cd ../side; git commit -qm ahead --allow-empty');
  await claude.write('a.txt', 'two');
  await rig.session('session-1', { cwd: join(sandbox.home, 'side') }).script('rm ../side/a.txt');
  expect(await sandbox.cli(['undo', '--yes'])).toMatchObject({ code: 0 });
  expect(['a.txt', '../side/a.txt'].map(sandbox.read)).toEqual(['one', 'one']);
});

test('a read-only command does not even open the store', async () => {
  const rig = backupRig('exact', { 'a.txt': 'one' });
  await rig.claude.bash('ls -la && cat a.txt | wc -l');
  expect(existsSync(join(rig.sandbox.data, 'backups.db'))).toBe(false);
});

describe('limits', () => {
  test('a named file past the size limit makes the call ask, and is never shown as restorable', async () => {
    const rig = backupRig('exact', { 'data/big.bin': '', 'small.txt': 's' });
    const { sandbox, claude } = rig;
    truncateSync(join(sandbox.project, 'data/big.bin'), 100 * 2 ** 20 + 1);
    for (const command of [
      'rm data/big.bin',
      'rm -r data',
      'echo > data/*.bin',
      'mv small.txt data/big.bin',
      'mv data/big.bin x && rm x',
      'touch data/big.bin; echo > data/big.bin',
      'echo >> data/big.bin; echo > data/big.bin',
      'mv data/big.bin x; echo > x',
      'mv data/big.bin x; mv x y; cp small.txt y',
      'mv data/big.bin .; mv small.txt big.bin',
      'mv data old; echo > old/big.bin',
      `mv data/big.bin x; ${Array.from({ length: 300 }, (_, at) => `mv a${at} b${at}; `).join('')}echo > x`,
      'mv data/*.bin .; echo > big.bin',
      'mv data/big.bin x.log; truncate -s 0 *.log',
    ]) {
      expect(askedFor(await claude.start('Bash', { command })) || command).toMatch(
        /big\.bin \(it is larger than 100 MB\)/,
      );
    }
    expect(askedFor(await claude.start('Write', { file_path: join(sandbox.project, 'data/big.bin') }))).toMatch(
      /cannot back up/,
    );
    expect(rig.last.backedUp).toBe('none');

    for (const command of ['git ls-files | xargs sed -i s/a/b/', 'python3 train.py data/big.bin']) {
      expect((await claude.start('Bash', { command })).reply).toBeNull();
    }
    for (const command of [
      'chmod +x data/big.bin',
      'touch data/big.bin',
      'mv data/big.bin x',
      'mv data old',
      'echo more >> data/big.bin',
      'date | tee -a data/big.bin',
      'mv data/big.bin x; echo >> x',
      'echo > x; mv data/big.bin x',
      'mv data/big.bin .; mv small.txt ./other',
      'mv data old; echo > old/notes.txt',
    ]) {
      expect([command, (await claude.start('Bash', { command })).reply, rig.last.backedUp]).toEqual([
        command,
        null,
        'some',
      ]);
    }
    await claude.script('rm data/big.bin small.txt');
    expect(
      (await rig.changes()).map(({ path, isRestorable }) => [path.split('/').at(-1), isRestorable]).sort(),
    ).toEqual([
      ['big.bin', false],
      ['small.txt', true],
    ]);
    expect(await rig.preview()).toMatchObject([{ obstacle: 'unsaved' }, { obstacle: null }]);
  });

  test('past the project size the largest files are left out, until a call names one', async () => {
    const rig = backupRig('exact', { small: 'x', medium: 'x'.repeat(600_000), large: 'x'.repeat(700_000) });
    rig.sandbox.configure({ backups: { maxProjectMb: 1 } });
    await rig.claude.start('Bash', { command: 'make' });
    expect(rig.last.backedUp).toBe('some');
    expect(await rig.call('coverage', rig.sandbox.project)).toMatchObject({
      files: 2,
      unsaved: [join(rig.sandbox.project, 'large')],
    });
    await rig.claude.bash('rm large');
    await rig.undo();
    expect(rig.sandbox.read('large')).toHaveLength(700_000);
  });

  test.each(['home', 'too-large'])('a project that is %s has only named files saved, and says so', async (status) => {
    const rig = backupRig('exact', { named: '1', 'folder/f': '1', unnamed: '1' });
    const { sandbox } = rig;
    const cwd = status === 'home' ? sandbox.home : sandbox.project;
    if (status === 'too-large') sandbox.configure({ backups: { maxProjectFiles: 2 } });
    await rig.session('session-1', { cwd }).run('Bash', { command: 'cd ~/project; rm -r named folder; make' }, () => {
      expect(rig.last.backedUp).toBe('some');
      shell(sandbox, 'rm -r named folder unnamed');
    });
    expect(await rig.listed()).toEqual(['deleted folder', 'deleted folder/f', 'deleted named']);
    expect(await rig.call('coverage', cwd)).toMatchObject({ status });
  });

  test('deleting a folder of too many files outside the project asks', async () => {
    const rig = backupRig();
    shell(rig.sandbox, 'mkdir ../many; cd ../many; seq 20001 | xargs touch');
    expect(askedFor(await rig.claude.start('Bash', { command: 'rm -r ../many' }))).toMatch(/more than 20000 files/);
    expect(askedFor(await rig.claude.start('Bash', { command: 'rm ../many/1*' }))).toMatch(/more than 20000 files/);
    expect((await rig.claude.start('Bash', { command: 'mv ../many ../lots' })).reply).toBeNull();
    await rig.claude.event('Stop');
    expect(await rig.changes()).toEqual([]);
  });

  test('excluded paths, and everything once backups are off, are neither saved nor asked about', async () => {
    const rig = backupRig('exact', { 'private/key': '1', 'a.txt': '1' });
    const { sandbox, claude } = rig;
    sandbox.configure({ backups: { exclude: [join(sandbox.project, 'private')] } });
    await claude.bash('echo 2 > private/key');
    sandbox.configure({ backups: { exclude: ['~/project/private'] } });
    await claude.bash('echo 4 > private/key');
    sandbox.configure({ backups: { enabled: false } });
    await claude.write('a.txt', '2');
    expect(await rig.changes()).toEqual([]);
    sandbox.configure({});
    await claude.script('echo 3 > new; mv new private/key');
    expect(await rig.listed()).toEqual(['modified private/key']);
  });
});

test('formatting at the end of a turn is undone with the edit that it followed', async () => {
  const rig = backupRig('exact', { 'a.js': 'one\n', 'old.js': '' });
  const { sandbox, claude, engine } = rig;
  await claude.prompt();
  const { useId } = await claude.write('a.js', 'two\n');
  await claude.script('echo b > b.js; rm old.js');
  const files = await filesChangedInTurn(rig.last, engine);
  expect(files).toEqual([join(sandbox.project, 'a.js'), join(sandbox.project, 'b.js')]);
  await withBackup(rig.last, engine, files, async () => shell(sandbox, 'echo "two;" > a.js; echo "b;" > b.js'));
  await rig.undo({ kind: 'call', callId: (await rig.changes({ toolUseId: useId }))[0].callId });
  expect([sandbox.read('a.js'), sandbox.read('b.js')]).toEqual(['one\n', 'b;\n']);
});

test('the guard is told which folders are covered', () => {
  const { sandbox, engine } = backupRig('exact', {
    'src/a': '',
    'node_modules/x/a': '',
    '.git/HEAD': '',
    '../other/a': '',
  });
  const covered = (path, root = sandbox.project) =>
    isCoveredByBackups(engine.store, { root }, join(sandbox.project, path));
  expect(['src', 'node_modules/x', '.git', '../other'].map((path) => covered(path))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(covered('src', sandbox.home)).toBe(false);
});
