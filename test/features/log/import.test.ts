import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { callEngine } from '../../../src/core/api/engine-api';
import { importHistory, parseHistoryLine } from '../../../src/features/log/import';
import { localTime } from '../../../src/features/log/local-time';
import { maskSecrets } from '../../../src/lib/text/secrets';
import { filesHolding, logged, seedLog } from '../../support/log';
import { PASSWORD } from '../../support/made-up-secrets';
import { createSandbox } from '../../support/sandbox';

afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const sandbox = createSandbox();
  const engine = sandbox.engine('serve');
  return { sandbox, engine, importText: (text) => importHistory(engine.store.db, sandbox.write('history', text)) };
}

const LINES = [
  '[2026-03-01 09:00:00] ls -la',
  '[2026-03-01 09:00:00] ls -la',
  'the rest of a heredoc',
  '',
  '[2026-02-30 09:00:00] no such day',
  '[2026-03-01 24:00:00] no such hour',
  '[2026-03-01 09:00:05] ',
  `[2026-03-02 18:30:15] API_TOKEN=${PASSWORD} echo [你好] "a"`,
];

test.each([
  ['LF', `${LINES.join('\n')}\n`],
  ['BOM, CRLF and no final line break', `\uFEFF${LINES.join('\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${LINES.join('\r\n')}`, 'utf16le')],
])('a history with %s is read in local time, masked, and only once', async (_, text) => {
  vi.stubEnv('TZ', 'Asia/Shanghai');
  const { sandbox, engine, importText } = setUp();

  expect(await importText(text)).toEqual({ added: 3, known: 0, unreadable: 4, unreadableLines: [3, 5, 6, 7] });

  const unknown = { outcome: 'unknown', exitCode: null, cwd: null, sessionId: null };
  expect(logged(engine)).toMatchObject([
    { id: Date.parse('2026-03-01T01:00:00Z'), command: 'ls -la', ...unknown },
    { command: 'ls -la' },
    { id: Date.parse('2026-03-02T10:30:15Z'), command: 'API_TOKEN=[masked] echo [你好] "a"' },
  ]);
  expect(filesHolding(sandbox, PASSWORD)).toEqual([]);
  vi.stubEnv('TZ', 'America/Denver');
  expect(await importText(text)).toMatchObject({ added: 0, known: 3 });
  expect(await importText([...LINES, LINES[0]].join('\n'))).toMatchObject({ added: 1, known: 3 });
});

test('bytes that are not UTF-8 make their line unreadable, and no other', async () => {
  const bytes = Buffer.from('[2026-03-01 09:00:00] echo \xc4\xe3\n[2026-03-01 09:00:01] ls\n', 'latin1');
  expect(await setUp().importText(bytes)).toMatchObject({ added: 1, unreadableLines: [1] });
});

test('a command that Hooktray recorded too is not doubled', async () => {
  const { engine, importText } = setUp();
  const at = Date.now();
  seedLog(engine.store.db, [{ command: 'git commit -m "fix" && git push', at }]);
  const report = await importText(`[${localTime(at)}] git commit -m \\\n[${localTime(at)}] ls\n`);
  expect(report).toMatchObject({ added: 1, known: 1 });
});

test('many lines of one second keep their order', async () => {
  const { engine, importText } = setUp();
  const commands = Array.from({ length: 1_500 }, (_, index) => `echo ${index}`);
  await importText(
    commands.map((command, index) => `[2026-03-01 09:00:0${index < 1_200 ? 0 : 1}] ${command}\n`).join(''),
  );
  expect(logged(engine).map((entry) => entry.command)).toEqual(commands);
});

test('a written line reads back as its time and command', () => {
  const command = fc
    .string({ unit: 'grapheme', minLength: 1 })
    .filter((text) => /^[^\uFFFD]*$/.test(text) && text.trim() !== '');
  fc.assert(
    fc.property(fc.integer({ min: 1e9, max: 2e9 }), command, (seconds, text) => {
      const line = parseHistoryLine(`[${localTime(seconds * 1000)}] ${text}`);
      expect([localTime(line.at), line.command]).toEqual([localTime(seconds * 1000), maskSecrets(text)]);
    }),
  );
});

test.each(['log.import', 'log.declineImport'])('the offer is made where the file exists, until %s', async (answer) => {
  const { sandbox, engine } = setUp();
  const isOffered = async () => (await callEngine(engine, 'log.status', undefined)).value.offersImport;
  expect(await isOffered()).toBe(false);
  sandbox.write(join(sandbox.claude, 'command-history.log'), LINES[0]);
  expect(await isOffered()).toBe(true);
  expect(await callEngine(engine, answer, undefined)).not.toHaveProperty('error');
  expect(await isOffered()).toBe(false);
});
