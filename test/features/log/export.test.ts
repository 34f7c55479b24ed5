import { statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callEngine } from '../../../src/core/api/engine-api';
import { entryPages, FORMATS } from '../../../src/features/log/export';
import { logged, seedLog } from '../../support/log';
import { createSandbox } from '../../support/sandbox';

function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,"\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ',') rows.push([]);
  }
  const [names, ...records] = rows.slice(0, -1);
  return records.map((cells) => Object.fromEntries(cells.map((cell, index) => [names[index], cell])));
}

function setUp(entries) {
  const sandbox = createSandbox();
  const engine = sandbox.engine('serve');
  seedLog(engine.store.db, entries);
  const path = join(sandbox.project, '导出 file');
  return {
    sandbox,
    engine,
    path,
    exportAs: (format, filter = {}) => callEngine(engine, 'log.export', { filter, format, path }),
  };
}

test('JSON Lines hold the filter’s entries, newest first, in a file for the owner alone', async () => {
  const commands = Array.from({ length: 2_000 }, (_, index) => `${index % 2 ? 'odd' : 'even'} ${index}`);
  const { sandbox, path, exportAs } = setUp(commands);
  expect(await exportAs('jsonl', { query: 'odd' })).toEqual({ value: 1_000 });
  const records = sandbox.read(path).trimEnd().split('\n').map(JSON.parse);
  expect(records.map((record) => record.command)).toEqual(
    commands.filter((command) => command.startsWith('odd')).reverse(),
  );
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('CSV starts with a byte order mark, and no cell is a formula or too long for Excel', async () => {
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', ' =1', '\r=1', '＝1'];
  const { sandbox, path, exportAs } = setUp([
    ...formulas.map((command) => ({ command, description: command, output: command })),
    { command: 'echo "你好, 世界"\nls', exitCode: -1 },
    'x'.repeat(40_000),
  ]);
  await exportAs('csv');
  const text = sandbox.read(path);
  expect(text.startsWith('\uFEFFstartedAt,command,')).toBe(true);
  const [long, chinese, ...rest] = parseCsv(text.slice(1));
  expect(long.command.length).toBeLessThan(32_767);
  expect(chinese).toMatchObject({ command: 'echo "你好, 世界"\nls', exitCode: '-1' });
  expect(rest.reverse()).toMatchObject(
    formulas.map((text) => ({ command: `'${text}`, description: `'${text}`, output: `'${text}` })),
  );
});

test('CSV keeps text that a spreadsheet would convert, and gives it a local time', async () => {
  const converted = ['007', '1234e56', '12345678901234567890', '1/2', '2027-01-02', '1.10', '10:30', '50%', 'true'];
  const plain = ['0', '42', '9fa27c7', '3 passed', 'true && ls'];
  const { sandbox, engine, path, exportAs } = setUp(
    [...converted, ...plain].map((output) => ({ command: 'a', output })),
  );
  await exportAs('csv');
  const rows = parseCsv(sandbox.read(path).slice(1)).reverse();
  expect(rows.map((row) => row.output)).toEqual([...converted.map((text) => `'${text}`), ...plain]);
  expect(new Date(rows[0].localTime).getTime()).toBe(1_000 * Math.floor(logged(engine)[0].id / 1_000));
});

test('a CSV cell is cut past 32,000 characters, and JSON Lines has it whole', async () => {
  const { sandbox, path, exportAs } = setUp(['汉'.repeat(32_001), '汉'.repeat(32_000)]);
  await exportAs('csv');
  expect(parseCsv(sandbox.read(path).slice(1)).map((row) => row.command)).toEqual([
    '汉'.repeat(32_000),
    `${'汉'.repeat(31_999)}…`,
  ]);
  await exportAs('jsonl');
  expect(sandbox.read(path)).toContain('汉'.repeat(32_001));
});

test('long commands make pages shorter, and none is lost', () => {
  const commands = Array.from({ length: 12 }, (_, index) => `${index}`.padEnd(index % 3 ? 900_000 : 5, 'x'));
  const pages = [...entryPages(setUp(commands).engine.store.db, {}, 11)];
  expect(pages.map((page) => page.length)).toEqual([4, 4, 3]);
  expect(pages.flat().map((entry) => entry.command)).toEqual(commands.slice(1).reverse());
});

test('any command survives both formats', () => {
  const [entry] = logged(setUp(['x']).engine);
  const character = fc.oneof(
    fc.constantFrom(...'",\r\n=\u2028\u009b\u001b'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit: character }), (text) => {
      const command = `a${text}`;
      const json = FORMATS.jsonl.line({ ...entry, command });
      expect(JSON.parse(json).command).toBe(command);
      expect(json.slice(0, -1)).not.toMatch(/[\p{Cc}\u2028]/u);
      expect(parseCsv(FORMATS.csv.head.slice(1) + FORMATS.csv.line({ ...entry, command }))).toMatchObject([
        { command, tool: 'Bash' },
      ]);
    }),
  );
});

test('a file that cannot be written is named', async () => {
  const { engine, path } = setUp(['ls']);
  const result = await callEngine(engine, 'log.export', {
    filter: {},
    format: 'csv',
    path: join(path, 'missing', 'a.csv'),
  });
  expect(result.error.en).toMatch(/^Cannot write .*a\.csv/);
});
