import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PrettierPool } from '../../../src/features/format/prettier-pool';
import { isRunning } from '../../../src/lib/system/processes';
import { createSandbox, ROOT } from '../../support/sandbox';

const LOG_PID = "import { appendFileSync } from 'node:fs'; appendFileSync('pids', process.pid + ' ');";

function setUp(idleMs = undefined) {
  const sandbox = createSandbox();
  const pool = new PrettierPool(idleMs);
  sandbox.onCleanup(() => pool.close());
  const format = (source = 'if (a) {b("c")}', { file = 'a.js', timeoutMs = 30_000 } = {}) =>
    pool.format({
      source,
      timeoutMs,
      file: join(sandbox.project, file),
      folder: sandbox.project,
      root: sandbox.project,
      program: join(ROOT, 'node_modules/prettier'),
      env: sandbox.env,
    });
  return { sandbox, pool, format, pids: () => sandbox.read('pids').trim().split(' ').map(Number) };
}

test('one process serves jobs that come together, and ends when idle', async () => {
  const { sandbox, format, pids } = setUp(300);
  sandbox.write('prettier.config.mjs', `${LOG_PID} export default { semi: false };`);

  expect(await Promise.all([format('a( 1 )'), format('a('), format('a( 3 )')])).toMatchObject([
    { text: 'a(1)\n' },
    { outcome: 'syntax' },
    { text: 'a(3)\n' },
  ]);

  expect(pids()).toHaveLength(1);
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
  expect(await format('a( 4 )')).toEqual({ text: 'a(4)\n' });
});

test('a loaded Prettier sees each kind of configuration change', async () => {
  const { sandbox, format } = setUp();
  const after = async (path, content, file = 'a.js') => {
    sandbox.write(path, content);
    return (await format(undefined, { file })).text;
  };

  expect(await after('.prettierrc', '{}')).toBe('if (a) {\n  b("c");\n}\n');
  expect(await after('.prettierrc', 'semi: false')).toBe('if (a) {\n  b("c")\n}\n');
  expect(await after('.editorconfig', '[*]\nindent_style = tab')).toBe('if (a) {\n\tb("c")\n}\n');
  expect(await after('.prettierignore', 'a.js')).toBe('if (a) {b("c")}');
  sandbox.write('sub/shared.mjs', 'export default { singleQuote: true };');
  expect(await after('sub/prettier.config.mjs', "export { default } from './shared.mjs';", 'sub/b.js')).toContain(
    "b('c');",
  );
  expect(await after('sub/shared.mjs', 'export default { semi: false };', 'sub/b.js')).toContain('b("c")\n');
});

test('a broken, crashing or hanging configuration costs one job, and the repaired one works', async () => {
  const { sandbox, format, pids } = setUp();
  const withConfig = (code, options) => sandbox.write('prettier.config.mjs', code) && format('a( 1 )', options);

  expect(await withConfig('export default {')).toMatchObject({
    outcome: 'crashed',
    message: expect.stringContaining('SyntaxError'),
  });
  expect(await withConfig('process.exit(7)')).toMatchObject({
    outcome: 'crashed',
    message: expect.stringContaining('exit code 7'),
  });
  expect(await withConfig(`${LOG_PID} export default {};`)).toEqual({ text: 'a(1);\n' });
  expect(await withConfig('for (;;);', { timeoutMs: 1_000 })).toMatchObject({ outcome: 'timeout' });
  expect(await withConfig('export default {};')).toEqual({ text: 'a(1);\n' });
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
});

test('a time-out ends what a configuration started, and closing ends a Prettier that is stuck', async () => {
  const { sandbox, pool, format, pids } = setUp();
  const daemon = "spawn('sleep', ['600'], { detached: true }).pid";
  const config = `${LOG_PID} import { spawn } from 'node:child_process'; appendFileSync('pids', ${daemon} + ' '); for (;;);`;
  sandbox.write('prettier.config.mjs', config);
  sandbox.onCleanup(() =>
    pids()
      .filter(isRunning)
      .map((pid) => process.kill(pid, 'SIGKILL')),
  );
  const started = (count) => expect.poll(pids, { timeout: 20_000 }).toHaveLength(count);

  expect(await format('a( 1 )', { timeoutMs: 2_000 })).toMatchObject({ outcome: 'timeout' });
  await started(2);
  const jobs = Promise.all([format('a( 2 )'), format('a( 3 )')]);
  await started(4);
  await pool.close();

  expect(await jobs).toEqual([{ text: 'a( 2 )' }, { text: 'a( 3 )' }]);
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
  expect(pids()).toHaveLength(4);
});

test('a plugin adds its language, and a file that nothing can parse is left alone', async () => {
  const { sandbox, format } = setUp();
  sandbox.write('.prettierrc', '{"plugins":["shout"]}');
  sandbox.write(
    'node_modules/shout/index.js',
    `exports.languages = [{ name: 'shout', parsers: ['shout'], extensions: ['.shout'] }];
     exports.parsers = { shout: { parse: (text) => ({ text }), astFormat: 'shout', locStart: () => 0, locEnd: () => 0 } };
     exports.printers = { shout: { print: (path) => path.node.text.toUpperCase() } };`,
  );
  expect(await format('hello', { file: 'a.shout' })).toEqual({ text: 'HELLO' });
  expect(await format('hello', { file: 'a.txt' })).toEqual({ text: 'hello' });
});
