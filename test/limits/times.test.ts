import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { mergeText } from '../../src/features/backups/restore/merge';
import { isPaused, recordRun } from '../../src/features/format/history';
import { tidyRule } from '../../src/features/guard/editing';
import { GUARD_JOBS } from '../../src/features/guard/jobs';
import { syntaxErrorOf } from '../../src/features/hooks/doctor/script-syntax';
import { createWorld } from '../support/guard-world';
import { seedLog } from '../support/log';
import { directSession, switchOn } from '../support/projects';
import { createSandbox } from '../support/sandbox';
import { apiOf, command } from '../support/settings';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** The clock moves only when it is read, so work takes the same time on any machine. */
function tickOnEachLook(stepMs) {
  let now = Date.now();
  vi.spyOn(Date, 'now').mockImplementation(() => {
    now += stepMs;
    return now;
  });
}

/** Starts work whose program creates `started` and hangs. It must last to the limit, and end there. */
async function outlast(sandbox, limitMs, start) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const onEnd = vi.fn();
  const work = start().finally(onEnd);
  const pause = () =>
    new Promise((resolve) => {
      const timer = setInterval(() => resolve(clearInterval(timer)), 100);
    });
  while (!existsSync(join(sandbox.project, 'started')) && onEnd.mock.calls.length === 0) await pause();
  vi.advanceTimersByTime(limitMs - 1);
  await pause();
  expect(onEnd).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  vi.useRealTimers();
  return work;
}

test('the test bench stops a hook after 120 seconds, whatever its own time-out', async () => {
  const sandbox = createSandbox();
  const api = apiOf(sandbox.engine());
  const hook = { event: 'Stop', handler: command('touch started; sleep 100', { timeout: 600 }) };
  const trial = () => api('hooks.runTrial', { id: 'one', hook, payload: '{}', project: sandbox.project });
  expect(await outlast(sandbox, 120_000, trial)).toMatchObject({ stoppedBy: 'limit', code: null });
});

test('a direnv that hangs for 15 seconds gives a notice, and the session starts', async () => {
  const sandbox = createSandbox();
  sandbox.write('.envrc', '');
  sandbox.write('../bin/direnv', '#!/bin/sh\ntouch started\nsleep 100\n', { mode: 0o755 });
  sandbox.env.PATH = join(sandbox.home, 'bin') + delimiter + sandbox.env.PATH;
  switchOn(sandbox, { environment: {} });
  const session = directSession(sandbox);
  await outlast(sandbox, 15_000, session.start);
  expect(JSON.stringify(session.notices('problem'))).toContain('direnv failed: No result after 15 s');
});

test('a syntax check that takes over 5 seconds finds nothing', async () => {
  const sandbox = createSandbox();
  const checker = `#!${process.execPath}
    const seconds = Number(require('fs').readFileSync(process.argv.at(-1), 'utf8'));
    if (seconds) require('fs').writeFileSync(${JSON.stringify(join(sandbox.project, 'started'))}, '');
    setTimeout(() => { console.error('syntax error'); process.exit(2); }, seconds * 1000);`;
  sandbox.write('../bin/sh', checker, { mode: 0o755 });
  vi.stubEnv('PATH', join(sandbox.home, 'bin'));
  const check = (seconds) =>
    syntaxErrorOf({ path: sandbox.write(`${seconds}.sh`, `${seconds}`) }, { program: 'sh', language: 'sh' });
  expect(await check(0)).toEqual({ text: 'syntax error', isSure: true });
  expect(await outlast(sandbox, 5_000, () => check(20))).toBeUndefined();
});

test('a merge that takes over a second counts as a conflict', () => {
  const [base, ours, theirs] = ['a\nb\nc\nd\n', 'b\na\nc\nd\n', 'a\nb\nc\nD\n'].map((text) => Buffer.from(text));
  tickOnEachLook(1);
  expect(String(mergeText(base, ours, theirs))).toBe('b\na\nc\nD\n');
  tickOnEachLook(1_001);
  expect(mergeText(base, ours, theirs)).toBeUndefined();
});

test('the guard asks after 10 seconds of judging', async () => {
  const { judge } = createWorld();
  const line = 'make; '.repeat(100);
  tickOnEachLook(6);
  expect((await judge(line)).decision).toBeNull();
  tickOnEachLook(600);
  expect((await judge(line)).findings).toMatchObject([{ decision: 'ask', matched: 'more than 10 seconds to judge' }]);
});

test('a replay ends after 5,000 commands or 10 seconds, and says how many it tried', async () => {
  const { sandbox, engine } = createWorld();
  const entry = (_, index) => ({ command: `job ${index}`, project: sandbox.project });
  seedLog(engine.store.db, Array.from({ length: 5_001 }, entry));
  const replay = () => GUARD_JOBS.replay(engine.store, tidyRule({ kind: 'command', pattern: 'job' }));
  vi.useFakeTimers({ toFake: ['Date'] });
  expect(await replay()).toMatchObject({ total: 5_000, stopped: 5_000 });
  vi.useRealTimers();

  tickOnEachLook(100);
  const { total, stopped } = await replay();
  expect(total).toBeGreaterThan(0);
  expect(total).toBeLessThan(100);
  expect(stopped).toBe(total);
});

test("ESLint gets three times a formatter's 10 seconds", async () => {
  const sandbox = createSandbox();
  const hang = "require('fs').writeFileSync('started', ''); setTimeout(() => {}, 100_000);";
  sandbox.write('eslint.config.js', '');
  sandbox.write('node_modules/eslint/package.json', '{}');
  sandbox.write('node_modules/eslint/bin/eslint.js', hang);
  switchOn(sandbox, { format: { timing: 'turn', lintFixes: true } });
  const session = directSession(sandbox);
  await session.edit('a.js', 'let a;');
  vi.spyOn(Date, 'now').mockReturnValue(Date.now());
  await outlast(sandbox, 30_000, () => session.send('Stop'));
  expect(session.runs()).toMatchObject([{ tool: 'eslint --fix', outcome: 'timeout' }]);
});

test('a formatter that hung twice in a row rests for 5 minutes', () => {
  const { db } = createSandbox().engine().store;
  const run = { at: 0, file: '/app/a.go', tool: 'gofmt', outcome: 'timeout', message: '', durationMs: 10_000 };
  const restsAt = (now) => isPaused(db, '/app', 'session', 'gofmt', now);
  recordRun(db, '/app', 'session', run);
  expect(restsAt(1)).toBe(false);
  recordRun(db, '/app', 'session', run);
  expect([299_999, 300_000].map(restsAt)).toEqual([true, false]);
});

test("41 seconds into a turn's end no formatter starts, and the terminal says how many files are left", async () => {
  const sandbox = createSandbox();
  const commands = [{ glob: '*.txt', command: 'touch started; tr a-z A-Z', filter: true }];
  switchOn(sandbox, { format: { timing: 'turn', commands, timeoutSeconds: 40 } });
  const session = directSession(sandbox);
  const names = Array.from({ length: 10 }, (_, index) => `${index}.txt`);
  for (const name of names) await session.edit(name, 'mine');
  const began = Date.now();
  vi.spyOn(Date, 'now').mockImplementation(() => began + (existsSync(join(sandbox.project, 'started')) ? 41_000 : 0));

  const { systemMessage } = await session.send('Stop');
  const left = names.filter((name) => sandbox.read(name) === 'mine').length;
  expect(left).toBeLessThan(names.length);
  expect(systemMessage).toContain(`left ${left} changed files unformatted`);
});
