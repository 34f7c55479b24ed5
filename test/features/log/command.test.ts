import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callEngine } from '../../../src/core/api/engine-api';
import { parseTime } from '../../../src/features/log/cli/options';
import { indexBatch } from '../../../src/features/log/search-index';
import { deliver } from '../../support/hooks';
import { callEvents, logged, seedLog } from '../../support/log';
import { noise } from '../../support/made-up-secrets';
import { CLI, createSandbox } from '../../support/sandbox';

function setUp() {
  const sandbox = createSandbox();
  const engine = sandbox.engine();
  const at = (day) => new Date(`2026-12-${day}T12:00:00Z`).getTime();
  sandbox.env.TZ = 'UTC';
  sandbox.configure({ log: { retentionDays: 0 } });
  seedLog(engine.store.db, [
    { command: 'rm -rf build', at: at(10), sessionId: 'aaa-1', exitCode: 0, project: sandbox.project },
    { command: 'npm test', at: at(11), sessionId: 'aab-2', outcome: 'failed', exitCode: 1, durationMs: 30 },
    { command: '/code/app/a.ts', at: at(12), sessionId: 'aab-2', kind: 'edit', tool: 'Edit' },
    { command: 'echo a\tb\nclear \u001b[2J', at: at(13), sessionId: 'aab-2', tool: 'PowerShell' },
  ]);
  return { sandbox, engine, log: (...args) => sandbox.cli(['log', ...args]) };
}

test('--json is an array, newest first, also when empty', async () => {
  const { log } = setUp();
  expect(JSON.parse((await log('--json')).stdout)).toMatchObject([
    { command: 'echo a\tb\nclear \u001b[2J', exitCode: null },
    { command: 'npm test', cwd: '/code/app', sessionId: 'aab-2', startedAt: '2026-12-11T12:00:00.000Z', exitCode: 1 },
    { command: 'rm -rf build' },
  ]);
  const { code, stdout } = await log('absent', '--json');
  expect([code, JSON.parse(stdout)]).toEqual([0, []]);
});

test('in a pipe, each entry is one line of fields', async () => {
  expect(await setUp().log('-n', '2')).toEqual({
    code: 0,
    stderr: '',
    stdout:
      '2026-12-13 12:00:00\tsucceeded\t\t\taab-2\t/code/app\techo a\\tb\\nclear ⟨U+001B⟩[2J\n' +
      '2026-12-11 12:00:00\tfailed\t1\t30\taab-2\t/code/app\tnpm test\n',
  });
});

test('every filter narrows the list', async () => {
  const { log } = setUp();
  const cases = [
    [['--', 'RM', '-rf'], [10]],
    [['--project', '.'], [10]],
    [['--project', '~/project'], [10]],
    [['--project', '/CODE/App/', '--outcome', 'failed'], [11]],
    [['--project', 'app', '--outcome', 'failed'], [11]],
    [
      ['--session', 'aab', '--tool', 'all'],
      [13, 12, 11],
    ],
    [
      ['--since', '2026-12-11', '--until', '2026-12-12', '--tool', 'all'],
      [12, 11],
    ],
    [['--tool', 'edit'], [12]],
    [['--tool', 'powershell'], [13]],
  ];
  for (const [args, days] of cases) {
    const { stdout } = await log(...args);
    expect(stdout.match(/(?<=^2026-12-)\d\d/gm).map(Number), args.join(' ')).toEqual(days);
  }
});

test('a bad argument is named, and nothing is printed or deleted', async () => {
  const { engine, log } = setUp();
  const cases = [
    [['--since', '2026-02-30'], /not a time/],
    [['--session', 'aa'], /Several sessions/],
    [['--session', '', '--delete', '--yes'], /No session/],
    [['--project', '', '--delete', '--yes'], /no project/],
    [['', '--delete', '--yes'], /query is empty/],
    [['--tool', 'Read'], /no tool/],
    [['--import'], /no ~\/.claude\/command-history.log/],
    [['--import', 'missing'], /Cannot read missing/],
    [['--output', 'a.csv'], /needs --csv or --jsonl/],
    [['x'.repeat(10_001)], /longer than/],
  ];
  for (const [args, message] of cases) {
    expect(await log(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
  }
  expect(logged(engine)).toHaveLength(4);
});

test.each([
  ['2h', 0, '2027-01-31T12:00'],
  ['yesterday', 0, '2027-01-30T00:00'],
  ['today', 1, '2027-02-01T00:00'],
  ['2027-01-05 08:30', 1, '2027-01-05T08:30'],
  ['2027-01-05T08:30:00+08:00', 0, '2027-01-05T00:30Z'],
])('the time %s', (text, edge, expected) => {
  expect(parseTime(text, edge, new Date('2027-01-31T14:00'))).toBe(Date.parse(expected));
});

test('a query of 10,000 characters is searched, and a longer one is refused by the engine too', async () => {
  const { engine, log } = setUp();
  const query = noise(10_000);
  seedLog(engine.store.db, [`echo ${query}`, `echo ${query.slice(0, -1)}`]);
  while (indexBatch(engine.store.db, 1));
  expect(JSON.parse((await log(query, '--json')).stdout)).toMatchObject([{ command: `echo ${query}` }]);
  const { error } = await callEngine(engine, 'log.list', { filter: { query: `${query}a` }, limit: 1 });
  expect(error.en).toContain('filter.query');
});

test('a long log is printed whole, and a reader that leaves early ends it quietly', async () => {
  const { sandbox, engine, log } = setUp();
  seedLog(engine.store.db, Array(3_000).fill(`echo ${'x'.repeat(100)}`));
  expect(JSON.parse((await log('--json')).stdout)).toHaveLength(3_003);
  const piped = sandbox.start('bash', ['-o', 'pipefail', '-c', '"$0" "$1" log | head -n 1', process.execPath, CLI]);
  expect(await piped.done).toEqual({ code: 0, stdout: expect.stringMatching(/^.*xxx\n$/), stderr: '' });
});

test('--follow prints a quick command once, and a slow one at its start and its end', async () => {
  const { sandbox, engine } = setUp();
  const { output } = sandbox.start(process.execPath, [CLI, 'log', 'npm', '--follow', '--json']);
  const printed = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map(JSON.parse)
      .map(({ command, outcome }) => `${command}: ${outcome}`);
  await expect.poll(printed).toEqual(['npm test: failed']);
  const [quick, other, slow] = ['npm quick', 'other', 'npm slow'].map((command) =>
    callEvents(sandbox, command, command),
  );
  for (const payload of [quick.post(), quick.pre, other.post(), slow.pre]) await deliver(engine, payload);
  await expect.poll(printed).toHaveLength(3);
  await deliver(engine, slow.failure('Exit code 2'));
  await expect
    .poll(printed)
    .toEqual(['npm test: failed', 'npm quick: succeeded', 'npm slow: running', 'npm slow: failed']);
});

test('--delete says what it would do, and does it with --yes', async () => {
  const { engine, log } = setUp();
  expect(await log('--delete', '--session', 'aab')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('3 entries'),
  });
  expect(logged(engine)).toHaveLength(4);
  expect(await log('--delete', '--session', 'aab', '--yes')).toEqual({
    code: 0,
    stdout: 'Deleted 3 entries.\n',
    stderr: '',
  });
  expect(logged(engine)).toMatchObject([{ command: 'rm -rf build' }]);
});

test('--import reports what it added, knew and could not read', async () => {
  const { sandbox, log } = setUp();
  sandbox.write(join(sandbox.claude, 'command-history.log'), '[2024-03-01 09:00:00] ls\nbroken\n');
  expect((await log('--import')).stdout).toBe(
    'Imported 1 entry. Already in the log: 0. Unreadable lines: 1 (line 2).\n',
  );
  expect((await log('--import')).stdout).toMatch(/^Imported 0 entries. Already in the log: 1./);
});
