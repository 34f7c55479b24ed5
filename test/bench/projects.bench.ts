import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/lib/system/processes';
import { payloadOf, sendHook } from '../support/hooks';
import { git, installPackage, link, provide, runIn, switchOn, tool } from '../support/projects';
import { createSandbox, ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { race, report, time } from './support/measure';

const TYPESCRIPT = readFileSync(join(ROOT, 'src/store/config.ts'), 'utf8').replace(/^ +/gm, '');
const repeated = (line, head = '') => head + Array.from({ length: 60 }, (_, index) => line(index)).join('\n');

/** One project with formatting on and a twin with it off, under one open app. */
async function projects(files, isOpen = true) {
  const sandbox = await createSandbox().install();
  for (const [path, content] of Object.entries(files))
    for (const root of ['.', '../off']) sandbox.write(join(root, path), content);
  switchOn(sandbox, { format: {}, backups: true });
  const app = isOpen && (await startApp(sandbox));
  let calls = 0;
  const hook = (root, path, source) => async () => {
    const cwd = join(sandbox.project, root);
    const call = {
      cwd,
      tool_name: 'Write',
      tool_use_id: `call-${++calls}`,
      tool_input: { file_path: sandbox.write(join(root, path), source) },
    };
    await sendHook(sandbox, payloadOf(sandbox, 'PostToolUse', call), { env: { CLAUDE_PROJECT_DIR: cwd } });
    expect(sandbox.read(join(root, path)) === source).toBe(root !== '.');
  };
  const direct = (path, source, program, args) => async () => {
    const { code } = await sandbox.start(program, [...args, sandbox.write(path, source)]).done;
    expect([code, sandbox.read(path) === source]).toEqual([0, false]);
  };
  return { sandbox, app, hook, direct };
}

test.each([
  ['open', '20 lines', TYPESCRIPT.slice(0, TYPESCRIPT.indexOf('interface Snapshot'))],
  ['open', '100 lines', TYPESCRIPT],
  ['closed', '100 lines', TYPESCRIPT],
  ['closed', '100 lines on Node 22', TYPESCRIPT, 'node22'],
])('Prettier, app %s, %s', async (state, size, source, node = undefined) => {
  const { sandbox, hook, direct } = await projects({ '.prettierrc': '{}', 'package.json': '{}' }, state === 'open');
  installPackage(sandbox, 'prettier');
  if (node) sandbox.env.PATH = `${dirname(link(sandbox, '../bin/node', tool(node)))}:${sandbox.env.PATH}`;
  link(sandbox, 'node_modules/.bin/prettier', '../prettier/bin/prettier.cjs');
  Object.assign(sandbox.env, { npm_config_offline: 'true', npm_config_update_notifier: 'false' });
  const ms = await race(
    {
      ours: hook('.', 'a.ts', source),
      npx: direct('b.ts', source, '/bin/sh', ['-c', 'npx prettier --write "$1"', 'sh']),
    },
    { rounds: 11, warmUp: 3 },
  );
  report(`Whole hook with Prettier, ${size}, app ${state}`, ms.ours, {
    reference: ms.npx,
    against: 'npx prettier --write',
    atMost: state === 'open' ? 0.1 : undefined,
  });
});

const PYTHON = repeated((n) => `def  f${n}( a ):\n  return {"a":a}`);
const BIOME = join(ROOT, `node_modules/@biomejs/cli-${process.platform}-${process.arch}/biome`);

test.each([
  ['ruff', ['format', '--no-cache'], { 'ruff.toml': '' }, 'a.py', PYTHON],
  ['black', ['--quiet'], { 'pyproject.toml': '[tool.black]' }, 'a.py', PYTHON],
  ['gofmt', ['-w'], {}, 'a.go', repeated((n) => `func  f${n}( ){g( 1 )}`, 'package a\n')],
  ['rustfmt', [], {}, 'a.rs', repeated((n) => `fn  f${n}( ){g( 1 );}`)],
  ['clang-format', ['-i'], { '.clang-format': 'IndentWidth: 4' }, 'a.c', repeated((n) => `int  f${n}( ){return 1;}`)],
  ['shfmt', ['-w'], { '.editorconfig': '[*.sh]' }, 'a.sh', repeated((n) => `f${n}( ) {   a;b; }`)],
  ['biome', ['format', '--write'], { 'biome.json': '{}' }, 'a.ts', TYPESCRIPT],
])('%s', async (name, args, files, path, source) => {
  const { sandbox, hook, direct } = await projects(files);
  if (name === 'biome') installPackage(sandbox, '@biomejs/biome');
  else provide(sandbox, name);
  const ms = await race({
    on: hook('.', path, source),
    off: hook('../off', path, source),
    direct: direct(path, source, name === 'biome' ? BIOME : tool(name), args),
  });
  report(`Formatting with ${name}, over running it directly (${ms.direct.toFixed(0)} ms)`, ms.on - ms.off - ms.direct, {
    atMost: 10,
  });
});

test('an activated environment', async () => {
  const { sandbox } = await projects({ '.nvmrc': '22', '.envrc': repeated((n) => `export VARIABLE_${n}=value`) });
  provide(sandbox, 'direnv');
  runIn(sandbox, 'direnv', ['allow']);
  runIn(sandbox, tool('python3.12'), ['-m', 'venv', '--without-pip', '.venv']);
  link(sandbox, '../.nvm/versions/node/v22.0.0/bin/node', tool('node22'));
  switchOn(sandbox, { environment: {}, format: { enabled: false } });
  const env = { CLAUDE_ENV_FILE: join(sandbox.root, 'env.sh') };
  const start = () => sendHook(sandbox, payloadOf(sandbox, 'SessionStart', { source: 'startup' }), { env });
  report('Session start with a venv, .nvmrc and direnv', (await race({ start }, { rounds: 7 })).start);

  // The client puts the file's text in front of each command.
  const lines = sandbox.read(env.CLAUDE_ENV_FILE);
  expect(lines).toMatch(/\.venv\/bin.*v22[\s\S]*VARIABLE_59/);
  const shell = (script) => () => sandbox.start('bash', ['-c', `${script}\ntrue`]).done;
  const ms = await race({ on: shell(lines), off: shell('') }, { rounds: 201 });
  report('Added to each Bash call by a venv, Node and 60 variables', ms.on - ms.off, { atMost: 2 });
});

test('direnv, mise and a conda script that all hang', async () => {
  const sandbox = await createSandbox().install();
  const hang = (name) => `echo $$ >> ${name}.pid; sleep 600`;
  provide(sandbox, 'direnv', 'mise');
  sandbox.write('.envrc', hang('direnv'));
  sandbox.write('mise.toml', `[env]\n_.source = "./slow.sh"`);
  sandbox.write('slow.sh', hang('mise'));
  sandbox.write('.conda/conda-meta/history', '');
  sandbox.write('.conda/etc/conda/activate.d/slow.sh', hang('conda'));
  runIn(sandbox, 'direnv', ['allow']);
  runIn(sandbox, 'mise', ['trust'], { env: { MISE_OFFLINE: '1' } });
  switchOn(sandbox, { environment: {} });
  const env = { CLAUDE_ENV_FILE: join(sandbox.root, 'env.sh') };

  const began = performance.now();
  const { reply } = await sendHook(sandbox, payloadOf(sandbox, 'SessionStart', { source: 'startup' }), { env });
  const ms = performance.now() - began;

  for (const name of ['direnv', 'mise', 'activate.d'])
    expect(reply.systemMessage).toContain(`${name} failed: No result after 15 s`);
  expect(sandbox.read(env.CLAUDE_ENV_FILE)).toContain('CONDA_PREFIX');
  const pids = ['direnv', 'mise', 'conda'].flatMap((name) => sandbox.read(`${name}.pid`).trim().split('\n'));
  await expect.poll(() => pids.map(Number).filter(isRunning)).toEqual([]);
  expect(ms).toBeGreaterThan(15_000);
  report('Session start when direnv, mise and a conda script all hang', ms, { atMost: 17_000 });
});

test('a formatter that hangs for its 10 seconds, and then for the longest setting', async () => {
  const { sandbox, app } = await projects({});
  const commands = [{ glob: '*.txt', command: 'sleep 600', filter: true }];
  for (const [seconds, setting] of [
    [10, {}],
    [40, { timeoutSeconds: 40 }],
  ]) {
    switchOn(sandbox, { format: { commands, ...setting } });
    const call = {
      session_id: `s${seconds}`,
      tool_name: 'Write',
      tool_input: { file_path: sandbox.write('a.txt', 'mine') },
    };
    await sendHook(sandbox, payloadOf(sandbox, 'PostToolUse', call));
    const [run] = (await app.call('projects.activity', { root: sandbox.project })).runs;
    expect([run.outcome, run.message, sandbox.read('a.txt')]).toEqual([
      'timeout',
      `No result after ${seconds} s.`,
      'mine',
    ]);
    report(`A formatter that hangs, with a limit of ${seconds} s`, run.durationMs, { atMost: (seconds + 1) * 1000 });
  }
});

test("a turn's end whose formatter takes 30 seconds for each file", async () => {
  const { sandbox } = await projects({});
  const commands = [{ glob: '*.txt', command: 'sleep 30; tr a-z A-Z', filter: true }];
  switchOn(sandbox, { format: { commands, timing: 'turn', timeoutSeconds: 40 } });
  const files = Array.from({ length: 10 }, (_, index) => sandbox.write(`${index}.txt`, 'mine'));
  for (const file_path of files)
    await sendHook(sandbox, payloadOf(sandbox, 'PostToolUse', { tool_name: 'Write', tool_input: { file_path } }));

  const began = performance.now();
  const { reply } = await sendHook(sandbox, payloadOf(sandbox, 'Stop'));

  report("A turn's end that runs out of time", performance.now() - began, { atMost: 42_000 });
  expect(reply.systemMessage).toContain('left 6 changed files unformatted');
  expect(files.map(sandbox.read).sort()).toEqual([...Array(4).fill('MINE'), ...Array(6).fill('mine')]);
});

test('a turn that changed 100 files', async () => {
  const { sandbox } = await projects({ '.prettierrc': '{}' });
  installPackage(sandbox, 'prettier');
  switchOn(sandbox, { format: { timing: 'turn' }, backups: true });
  const send = (event, fields) => sendHook(sandbox, payloadOf(sandbox, event, fields));
  const writeAll = (folder) =>
    Array.from({ length: 100 }, (_, index) => sandbox.write(`${folder}/${index}.ts`, TYPESCRIPT));
  const call = { tool_name: 'Bash', tool_use_id: 'call', tool_input: { command: 'node generate.js' } };
  await send('UserPromptSubmit', { prompt: 'go' });
  await send('PreToolUse', call);
  const files = writeAll('ours');
  await send('PostToolUse', call);

  const ours = await time(() => send('Stop'));
  const reference = await time(() =>
    runIn(sandbox, join(ROOT, 'node_modules/.bin/prettier'), ['--write', ...writeAll('own')]),
  );
  expect(files.filter((file) => sandbox.read(file) !== sandbox.read('own/0.ts'))).toEqual([]);
  report("A turn's end with 100 TypeScript files", ours, { reference, against: 'one prettier --write' });
});

test('a monorepo of 2,000 packages', async () => {
  const { sandbox, app } = await projects({});
  git(sandbox, 'init', '-q');
  for (let index = 0; index < 2_000; index++)
    sandbox.write(`packages/p${index}/package.json`, '{"devDependencies":{"prettier":"3"}}');
  await app.call('app.addProject', { folder: sandbox.project });
  report(
    'Detection in the Projects view, 2,000 packages',
    await time(() => app.call('projects.detect', { root: sandbox.project })),
  );
  report('hooktray enable format, 2,000 packages', await time(() => sandbox.cli(['enable', 'format'])));
});
