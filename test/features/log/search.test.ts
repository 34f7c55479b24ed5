import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addNotice, listNotices } from '../../../src/core/notice-history';
import { recordPrompt } from '../../../src/core/prompts';
import { activity } from '../../../src/features/log/activity';
import { deleteSome } from '../../../src/features/log/deletion';
import { entryOfCall, loggedSessions } from '../../../src/features/log/query';
import { indexBatch } from '../../../src/features/log/search-index';
import { OUTCOMES } from '../../../src/features/log/types';
import { searchTerms } from '../../../src/lib/text/search-words';
import { listLines, seedLog } from '../../support/log';
import { createSandbox } from '../../support/sandbox';

const openLog = () => createSandbox().engine().store.db;
const found = (db, query) => listLines(db, { query }, 100).map((line) => line.preview);

const COMMANDS = [
  'rm -rf build',
  'echo 100%',
  'echo 1000',
  'a_b',
  'axb',
  'ls *.ts',
  'say "hi" OR \'bye\'',
  '删除文件',
  'ÉCOLE ΟΔΟΣ',
  'a 🙂',
];

test.each(['waiting for the index', 'indexed'])('any substring is taken literally in entries %s', (state) => {
  const db = openLog();
  seedLog(db, COMMANDS);
  // Enough newer entries that a short query gets past the scan, to the index.
  seedLog(
    db,
    Array.from({ length: 5_100 }, (_, index) => ({ command: 'zzz', at: Date.now() + index })),
  );
  if (state === 'indexed') expect(indexBatch(db, 5_000)).toBe(true);
  const cases = [
    ['rm', 0],
    ['RM -R', 0],
    ['%', 1],
    ['00%', 1],
    ['_', 3],
    ['a_b', 3],
    ['*', 5],
    ['*.t', 5],

    ['"', 6],
    ['"hi" OR \'', 6],
    ['删除', 7],
    ['文件', 7],
    ['件', 7],
    ['école', 8],
    ['οδος', 8],
    ['🙂', 9],
  ];
  for (const [query, index] of cases) expect(found(db, query), query).toEqual([COMMANDS[index]]);
  for (const query of ['"rm build"', 'NEAR(', "' OR 1=1 --", '\\', 'grams:', '\0', '\ud83e'])
    expect(found(db, query), query).toEqual([]);
});

test('every filter, page by page, gives what a plain scan gives', () => {
  const db = openLog();
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(...'abAB _%*"\n文🙂éÉ'), maxLength, size: 'max' });
  const facets = {
    outcome: fc.constantFrom(...OUTCOMES),
    project: fc.constantFrom('/a', '/b'),
    sessionId: fc.constantFrom('s1', 's2', 's3'),
  };
  const entries = fc
    .sample(
      fc.record({
        command: text(14),
        description: fc.option(text(4), { nil: undefined, freq: 2 }),
        promptId: fc.nat(140).map(String),
        kind: fc.constantFrom('shell', 'edit'),
        ...facets,
      }),
      { seed: 8, numRuns: 7_000 },
    )
    .map((entry, index) => ({ ...entry, at: 1e12 + 3 * index }));
  seedLog(db, entries);
  const prompts = new Map();
  for (const [index, prompt] of fc.sample(text(8), { seed: 8, numRuns: 400 }).entries()) {
    const [sessionId, id] = [`s${1 + (index % 3)}`, String(Math.floor(index / 3))];
    recordPrompt(db, sessionId, id, prompt, 1);
    prompts.set(`${sessionId} ${id}`, prompt);
  }
  const holds = ({ command, description = '', sessionId, promptId }, term) =>
    [command, description, prompts.get(`${sessionId} ${promptId}`) ?? ''].some((part) =>
      part.toLowerCase().includes(term),
    );
  for (let batch = 0; batch < 13; batch++) indexBatch(db, 500);
  const gone = new Set(entries.filter((_, index) => index % 40 === 0).map((entry) => entry.at));
  for (const id of gone) deleteSome(db, [{ id }]);
  const time = fc.integer({ min: 1e12, max: 1e12 + 22_000 });
  const filters = fc.record(
    { query: text(5), tool: fc.constantFrom('shell', 'edit'), from: time, before: time, ...facets },
    { requiredKeys: ['query'] },
  );
  const sparse = fc
    .tuple(filters, fc.subarray(['tool', 'from', 'before', ...Object.keys(facets)]))
    .map(([filter, dropped]) => Object.fromEntries(Object.entries(filter).filter(([key]) => !dropped.includes(key))));

  fc.assert(
    fc.property(sparse, (filter) => {
      const { query, tool, from = 0, before = Infinity, ...equal } = filter;
      const terms = searchTerms(query);
      // So that whatever holds the whole query is found.
      for (const term of terms) expect(query.toLowerCase()).toContain(term);
      const expected = entries
        .filter((entry) => terms.every((term) => holds(entry, term)) && entry.kind === (tool ?? entry.kind))
        .filter((entry) => entry.at >= from && entry.at < before && !gone.has(entry.at))
        .filter((entry) => Object.entries(equal).every(([key, value]) => entry[key] === value))
        .reverse();
      const ids = [];
      for (
        let page = listLines(db, filter, 900);
        page.length > 0;
        page = listLines(db, { ...filter, before: ids.at(-1) }, 900)
      ) {
        ids.push(...page.map((line) => line.id));
      }
      expect(ids).toEqual(expected.map((entry) => entry.at));
      const bars = activity(db, filter, 1e12 + 30_000);
      expect(bars.reduce((sum, bar) => sum + bar.total, 0)).toBe(expected.length);
      expect(bars.reduce((sum, bar) => sum + bar.failed, 0)).toBe(
        expected.filter((entry) => entry.outcome === 'failed').length,
      );
    }),
    { seed: 8, numRuns: 120 },
  );
});

test('the preview of a long command shows the match', () => {
  const db = openLog();
  seedLog(db, [`cat <<EOF\n${'filler\n'.repeat(500)}the Needle\n${'more\n'.repeat(500)}EOF`]);
  expect(found(db, 'needle')).toEqual([expect.stringMatching(/^….{24}Needle.{200,}…$/s)]);
});

test('a link finds its call, and sessions are listed newest first', () => {
  const db = openLog();
  seedLog(db, [
    { command: 'one', sessionId: 's1', useId: 'call', project: '/a' },
    { command: 'two', sessionId: 's2', useId: 'call', project: '/b' },
  ]);
  expect(entryOfCall(db, 'call', 's2').command).toBe('two');
  expect(entryOfCall(db, 'nothing')).toBeUndefined();
  expect(loggedSessions(db).map((session) => session.id)).toEqual(['s2', 's1']);
  expect(loggedSessions(db, '/a').map((session) => session.id)).toEqual(['s1']);
});

test('the chart’s bars are local days, also when the clocks change', () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  onTestFinished(() => vi.unstubAllEnvs());
  const db = openLog();
  const at = (text) => new Date(text).getTime();
  seedLog(db, [
    { command: 'first', at: at('2026-02-01T12:00') },
    { command: 'late', at: at('2026-03-29T23:30'), outcome: 'failed' },
    { command: 'early', at: at('2026-03-30T00:30') },
  ]);
  expect(
    activity(db, {}, at('2026-04-10T12:00'))
      .filter((bar) => bar.total > 0)
      .slice(1),
  ).toEqual([
    { from: at('2026-03-29T00:00'), before: at('2026-03-29T00:00') + 23 * 3_600_000, total: 1, failed: 1 },
    { from: at('2026-03-30T00:00'), before: at('2026-03-31T00:00'), total: 1, failed: 0 },
  ]);
});

test.each([
  ['up docker', true],
  ['docker ', true],
  ['  COMPOSE\tüberweisung ', true],
  ['ΟΔΟΣ οδος', true],
  ['docker checkout', true],
  ['"compose up"', true],
  ['“the CHECKOUT” docker', true],
  ['"up compose"', false],
  ['docker podman', false],
  ['docker later', false],
])('the Log and the history agree on %j', (query, isFound) => {
  const db = openLog();
  recordPrompt(db, 's', 'p', 'Mend the checkout', 1);
  recordPrompt(db, 's', 'q', 'A later prompt', 3);
  seedLog(db, [{ command: 'docker compose up', description: 'Überweisung ΟΔΟΣ', sessionId: 's', promptId: 'p' }, 'ls']);
  indexBatch(db, 2);
  const title = { en: 'Überweisung οδος', zh: '' };
  addNotice(db, { key: 'a', kind: 'permission', title, body: 'docker compose up', sessionId: 's' }, 2);
  expect([found(db, query).length, listNotices(db, { query, limit: 9 }).length]).toEqual(isFound ? [1, 1] : [0, 0]);
});

test('the command line finds every word, and deletes only commands that hold the whole text', async () => {
  const sandbox = createSandbox();
  const { db } = sandbox.engine().store;
  seedLog(db, ['docker compose up', 'compose docker', { command: 'ls', description: 'docker compose' }]);
  expect(JSON.parse((await sandbox.cli(['log', 'docker', 'compose', '--json'])).stdout)).toHaveLength(3);
  expect((await sandbox.cli(['log', ' ', 'up', '--delete'])).stderr).toContain('delete 0 entries');
  await sandbox.cli(['log', 'docker', 'compose', '--delete', '--yes']);
  expect(found(db, '')).toEqual(['ls', 'compose docker']);
});
