import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../../src/features/format/format-files';
import { isRunning } from '../../../src/lib/system/processes';
import { payloadOf, startHook } from '../../support/hooks';
import { contextOf, directSession, git, installPackage, link, switchOn } from '../../support/projects';
import { createSandbox } from '../../support/sandbox';

const MESSY = 'const  a = {b:"c"}';
const TIDY = 'const a = { b: "c" };\n';
const SHOUT = { glob: '*.txt', command: 'tr a-z A-Z', filter: true };

function prettierProject(format = {}) {
  const sandbox = createSandbox({ projectName: '我的 project' });
  sandbox.write('.prettierrc', '{}');
  installPackage(sandbox, 'prettier');
  switchOn(sandbox, { format });
  return { sandbox, session: directSession(sandbox) };
}

const withCommand = (command, more = {}) => prettierProject({ commands: [{ glob: '*.txt', ...command }], ...more });

describe('before it is switched on', () => {
  test("none of the project's code runs, and the offer is made once", async () => {
    const sandbox = createSandbox();
    sandbox.write(
      'web/prettier.config.cjs',
      `require('fs').writeFileSync(${JSON.stringify(join(sandbox.root, 'ran'))}, '')`,
    );
    installPackage(sandbox, 'prettier');
    switchOn(sandbox, {});
    const session = directSession(sandbox);

    await session.start();
    await session.edit('web/a.ts', MESSY);
    await session.send('Stop');

    expect(sandbox.read('web/a.ts')).toBe(MESSY);
    expect(existsSync(join(sandbox.root, 'ran'))).toBe(false);
    expect(session.notices('offer')).toMatchObject([
      { title: "Format Claude's edits with Prettier?", body: 'Prettier (web/prettier.config.cjs)' },
    ]);
    session.engine.store.db.run('DELETE FROM notices');
    await directSession(sandbox, { id: 'later' }).start();
    expect(session.notices('offer')).toEqual([]);
  });

  test('a project that was switched off gets no offer', async () => {
    const { session } = prettierProject({ enabled: false });
    await session.start();
    expect(session.notices('offer')).toEqual([]);
  });
});

describe('which file changes', () => {
  test('only the edited one, which keeps its mode', async () => {
    const { sandbox, session } = prettierProject();
    sandbox.write('other.ts', MESSY);
    sandbox.write('a.ts', '', { mode: 0o755 });

    expect(await session.edit('a.ts', MESSY)).toBeNull();

    expect([sandbox.read('a.ts'), sandbox.read('other.ts')]).toEqual([TIDY, MESSY]);
    expect(statSync(join(sandbox.project, 'a.ts')).mode & 0o777).toBe(0o755);
    expect(readdirSync(sandbox.project).sort()).toEqual(['.prettierrc', 'a.ts', 'node_modules', 'other.ts']);
  });

  test('not one of a kind that no formatter knows, which is not worth a line in the history', async () => {
    const { sandbox, session } = prettierProject();
    expect([await session.edit('a.py', 'a  =1'), await session.edit('a.png', Buffer.from([0xff, 0]))]).toEqual([
      null,
      null,
    ]);
    expect([sandbox.read('a.py'), session.runs()]).toEqual(['a  =1', []]);
  });

  test('none outside the project, through a symlink, in a dependency or in a clone', async () => {
    const { sandbox, session } = prettierProject({ commands: [SHOUT] });
    sandbox.write('../elsewhere/keep', '');
    link(sandbox, 'linked', join(sandbox.home, 'elsewhere'));
    sandbox.write('clone/.git/HEAD', '');
    const paths = ['../a.txt', '../我的 project-2/a.txt', 'linked/a.txt', 'node_modules/x/a.txt', 'clone/a.txt'];

    for (const path of [...paths, '..dots/a.txt']) await session.edit(path, 'quiet');

    expect(paths.map(sandbox.read)).toEqual(paths.map(() => 'quiet'));
    expect(sandbox.read('..dots/a.txt')).toBe('QUIET');
  });

  test('no protected file, under its own name or another', async () => {
    const { sandbox, session } = prettierProject({ commands: [{ ...SHOUT, glob: '*' }] });
    sandbox.write('.env', '');
    link(sandbox, 'alias.txt', '.env');

    await session.edit('.env', 'token=1');
    await session.edit('alias.txt', 'token=1');
    await session.edit('plain.txt', 'token=1');

    expect([sandbox.read('.env'), sandbox.read('plain.txt')]).toEqual(['token=1', 'TOKEN=1']);
  });

  test('the target of a symlink inside the project, which stays a symlink', async () => {
    const { sandbox, session } = prettierProject({ commands: [SHOUT] });
    sandbox.write('real.txt', '');
    const alias = link(sandbox, 'alias.txt', 'real.txt');
    await session.edit('alias.txt', 'quiet');
    expect([sandbox.read('real.txt'), lstatSync(alias).isSymbolicLink()]).toEqual(['QUIET', true]);
  });

  test("a worktree follows its repository's switch", async () => {
    const { sandbox } = prettierProject({ commands: [SHOUT] });
    git(sandbox, 'init', '-q');
    git(sandbox, 'commit', '-qm', 'start', '--allow-empty');
    git(sandbox, 'worktree', 'add', '-q', '../tree');
    await directSession(sandbox, { env: { CLAUDE_PROJECT_DIR: join(sandbox.home, 'tree') } }).edit(
      '../tree/a.txt',
      'quiet',
    );
    expect(sandbox.read('../tree/a.txt')).toBe('QUIET');
  });

  test.each([
    ['commondir', '.git/commondir', (project) => `${project}/.git`],
    ["a real worktree's entry", '.git', (project) => `gitdir: ${project}/.git/worktrees/tree`],
  ])('a folder that only claims to be a worktree, by %s, does not', async (_, file, claim) => {
    const { sandbox, session } = prettierProject({ commands: [SHOUT] });
    git(sandbox, 'init', '-q');
    git(sandbox, 'commit', '-qm', 'start', '--allow-empty');
    git(sandbox, 'worktree', 'add', '-q', '../tree');
    for (const folder of ['../download', 'inner']) sandbox.write(join(folder, file), claim(sandbox.project));
    const env = { CLAUDE_PROJECT_DIR: join(sandbox.home, 'download') };

    await directSession(sandbox, { id: 'other', env }).edit('../download/a.txt', 'quiet');
    await session.edit('inner/a.txt', 'quiet');

    expect(['../download/a.txt', 'inner/a.txt'].map(sandbox.read)).toEqual(['quiet', 'quiet']);
  });

  test.each([
    ['a filter', { command: 'touch started; until [ -e go ]; do sleep 0.02; done; tr a-z A-Z', filter: true }],
    ['a command that rewrites', { command: 'touch started; until [ -e go ]; do sleep 0.02; done; echo OLD > {file}' }],
  ])('not one that changed again while %s ran', async (_, command) => {
    const { sandbox, session } = withCommand(command);
    const editing = session.edit('a.txt', 'first');
    await expect.poll(() => existsSync(join(sandbox.project, 'started'))).toBe(true);
    sandbox.write('a.txt', 'later');
    sandbox.write('go', '');
    await editing;

    expect(sandbox.read('a.txt')).toBe('later');
    expect(session.runs()).toMatchObject([{ outcome: 'overtaken' }]);
  });

  test('not one that is too large, binary, not UTF-8 or read-only', async () => {
    const { sandbox, session } = withCommand(SHOUT);
    const contents = {
      'large.txt': Buffer.alloc(MAX_FILE_BYTES + 1, 'a'),
      'nul.txt': Buffer.from('a\0b'),
      'latin.txt': Buffer.from('caf\xe9', 'latin1'),
    };
    for (const [path, content] of Object.entries(contents)) {
      await session.edit(path, content);
      expect(readFileSync(join(sandbox.project, path)).equals(content)).toBe(true);
    }
    const locked = sandbox.write('locked.txt', 'quiet', { mode: 0o444 });
    await session.send('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: locked } });
    await session.edit('edge.txt', Buffer.alloc(MAX_FILE_BYTES, 'a'));

    expect(session.runs().map(({ outcome, message }) => `${outcome} ${message}`)).toEqual([
      'unsuitable Larger than 4 MB.',
      'unsuitable Not a text file.',
      expect.stringContaining('unsuitable latin.txt is not UTF-8'),
      expect.stringContaining('unsuitable locked.txt is read-only'),
      'formatted ',
    ]);
  });
});

test('with the app open, Prettier is loaded while the model thinks and then serves the edit', async () => {
  const { sandbox } = prettierProject();
  sandbox.write(
    'src/prettier.config.cjs',
    "require('fs').appendFileSync(__dirname + '/../loads', 'x'); module.exports = {};",
  );
  const session = directSession(sandbox, { engine: sandbox.engine('serve') });
  await session.edit('src/a.ts', MESSY);
  const restarted = directSession(sandbox, { engine: sandbox.engine('serve') });

  await restarted.send('UserPromptSubmit', { prompt: 'go' });
  await expect.poll(() => sandbox.read('loads')).toBe('xx');
  await restarted.edit('src/b.ts', MESSY);

  expect(['loads', 'src/b.ts'].map(sandbox.read)).toEqual(['xx', TIDY]);
});

test('any file name reaches a command of the person’s own as text', async () => {
  const commands = [
    { glob: '*.bare', command: 'echo done >> {file}' },
    { glob: '*.double', command: 'echo done >> "{file}"' },
    { glob: '*.single', command: "echo done >> '{file}'" },
  ];
  const { sandbox, session } = prettierProject({ commands });
  const unit = fc.constantFrom(
    ' ',
    '"',
    "'",
    '$(touch hit)',
    '`touch hit`',
    ';',
    '[a]',
    '*',
    '-',
    '\\',
    '$&',
    '{file}',
    '中',
  );
  const names = fc.tuple(
    fc.string({ unit, minLength: 1, maxLength: 6 }),
    fc.constantFrom('.bare', '.double', '.single'),
  );

  await fc.assert(
    fc.asyncProperty(names, async (parts) => {
      await session.edit(parts.join(''), 'is ');
      expect(sandbox.read(parts.join(''))).toBe('is done\n');
    }),
    { numRuns: 30 },
  );
  expect(readdirSync(sandbox.project).filter((name) => name === 'hit' || name.startsWith('.hooktray'))).toEqual([]);
});

describe('when something goes wrong', () => {
  test("a syntax error leaves the file, gives Claude the formatter's message, and does not bother the person", async () => {
    const { sandbox, session } = prettierProject();
    const reply = await session.edit('src/a.ts', 'const a = (');

    expect(sandbox.read('src/a.ts')).toBe('const a = (');
    expect(contextOf(reply)).toMatch(
      /^src\/a\.ts was left unformatted, because Prettier could not parse it:\n.*\(1:1\d\)/,
    );
    expect([reply.systemMessage, session.notices('problem')]).toEqual([undefined, []]);
  });

  test('no part of a secret that a formatter prints is kept, even where the message is cut', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const { sandbox, session } = withCommand({ command: 'cat said >&2; exit 1', filter: true });
    sandbox.write('said', `${'x'.repeat(180)} ${token}\n${token}`);
    await session.edit('a.txt', 'mine');
    const kept = [session.runs()[0].message, session.notices('problem')[0].body];
    expect(kept.map((text) => [text.includes('xxx'), text.includes('a1B2a1B2')])).toEqual(Array(2).fill([true, false]));
  });

  test('the message stays short however much the formatter says', async () => {
    const { session } = withCommand({ command: 'yes "a.txt:1:1: bad" | head -n 100000 >&2; exit 1', filter: true });
    expect(contextOf(await session.edit('a.txt', 'x')).split('\n')).toHaveLength(11);
  });

  test.each([
    ['missing', 'no-such-formatter {file}', 'is not installed'],
    ['crashed', 'echo half > {file}; kill -SEGV $$', 'failed'],
    ['crashed', 'echo half > {file}; echo broken >&2; exit 3', 'failed'],
    ['crashed', 'yes {file}', 'failed'],
  ])('a %s formatter (%s) is reported once, to the person alone', async (outcome, command, title) => {
    const { sandbox, session } = withCommand({ command });
    const replies = [
      await session.edit('a.txt', 'mine'),
      await directSession(sandbox, { id: 'next' }).edit('b.txt', 'mine'),
    ];

    expect(replies).toEqual([{ systemMessage: expect.stringContaining(title) }, null]);
    expect([sandbox.read('a.txt'), sandbox.read('b.txt')]).toEqual(['mine', 'mine']);
    expect(session.notices('problem')).toMatchObject([{ title: expect.stringContaining(title) }]);
    expect(session.runs()).toMatchObject([{ outcome }, { outcome }]);
  });

  test('a hanging formatter is killed with its children, and after twice no edit waits for it', async () => {
    const { sandbox, session } = withCommand(
      { command: 'sleep 600 & echo $! >> pids; wait', filter: true },
      { timeoutSeconds: 1 },
    );
    for (const name of ['a.txt', 'b.txt', 'c.txt']) await session.edit(name, 'mine');

    const pids = sandbox.read('pids').trim().split('\n').map(Number);
    expect(pids).toHaveLength(2);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    expect(session.notices('problem')).toMatchObject([{ title: expect.stringContaining('did not finish in time') }]);
    expect(sandbox.read('a.txt')).toBe('mine');
  });

  test('an engine that is killed leaves neither the copy nor the command that works on it', async () => {
    // The helper sends the event again to the next engine, where the command has nothing to do.
    // Its input ends only after the engine has told the cleaner of it.
    const begin = '[ -e pids ] && exit; cat > /dev/null; echo $$ $PPID > pids';
    const { sandbox } = withCommand({ command: `${begin}; while sleep 0.02; do echo x > {file}; done` });
    await sandbox.install();
    const call = { tool_name: 'Write', tool_input: { file_path: sandbox.write('src/a.txt', 'mine') } };
    startHook(sandbox, payloadOf(sandbox, 'PostToolUse', call));
    await expect.poll(() => sandbox.read('pids')).toMatch(/\d \d+\n/);
    const [shell, engine] = sandbox.read('pids').split(' ').map(Number);
    sandbox.onCleanup(() => isRunning(shell) && process.kill(shell));
    const names = () => readdirSync(join(sandbox.project, 'src'));
    expect(names()).toHaveLength(2);

    process.kill(engine, 'SIGKILL');

    await expect.poll(() => [names(), isRunning(shell)], { timeout: 5_000 }).toEqual([['a.txt'], false]);
    expect(sandbox.read('src/a.txt')).toBe('mine');
  });

  test('a formatter that leaves a daemon behind is not waited for', async () => {
    const { sandbox, session } = withCommand({ command: 'tr a-z A-Z; sleep 600 & echo $! > pid', filter: true });
    await session.edit('a.txt', 'quiet');
    process.kill(Number(sandbox.read('pid')));
    expect(sandbox.read('a.txt')).toBe('QUIET');
  });

  test('a filter that prints nothing does not empty the file', async () => {
    const { sandbox, session } = withCommand({ command: 'true', filter: true });
    await session.edit('a.txt', 'mine');
    expect(sandbox.read('a.txt')).toBe('mine');
  });

  test("a global Prettier never stands in for the project's own version", async () => {
    const sandbox = createSandbox();
    installPackage(sandbox, 'prettier', { folder: '../global' });
    link(sandbox, '../global/bin/prettier', '../node_modules/prettier/bin/prettier.cjs');
    sandbox.env.PATH += `:${sandbox.home}/global/bin`;
    sandbox.write('.prettierrc', '{}');
    switchOn(sandbox, { format: {} });
    const session = directSession(sandbox);

    await session.edit('a.ts', MESSY);
    sandbox.write('package.json', '{"devDependencies":{"prettier":"2.0.0"}}');
    await session.edit('a.ts', MESSY);

    expect(session.runs()).toMatchObject([{ outcome: 'formatted' }, { outcome: 'missing' }]);
  });
});
