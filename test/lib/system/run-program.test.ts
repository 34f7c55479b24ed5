import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../../src/lib/system/processes';
import { outputOf } from '../../../src/lib/system/program-output';
import { runForBytes, runProgram } from '../../../src/lib/system/run-program';
import { createSandbox } from '../../support/sandbox';

const sh = (script, options = {}) => runProgram('/bin/sh', ['-c', script], options);

test('input goes in, and both outputs and the exit code come back', async () => {
  expect(await sh('cat; echo no >&2; exit 3', { input: '你好' })).toMatchObject({
    code: 3,
    stdout: '你好',
    stderr: 'no\n',
  });
  expect((await runForBytes('/bin/sh', ['-c', "printf '\\377\\0'"], {})).stdout).toEqual(Buffer.of(255, 0));
});

test('a program that cannot start is a result too', async () => {
  const { project, write } = createSandbox();
  for (const [program, reason] of [
    [join(write('file', ''), 'program'), 'ENOTDIR'],
    [join(project, 'missing'), 'ENOENT'],
  ]) {
    const expected = { code: null, hasStarted: false, stderr: expect.stringContaining(reason) };
    expect(await runProgram(program, [], {})).toMatchObject(expected);
  }
});

test('an abort kills what the program started, and an earlier one starts nothing', async () => {
  const sandbox = createSandbox();
  const stop = new AbortController();
  const options = { cwd: sandbox.project, signal: stop.signal };
  const running = sh('sleep 60 & echo $! > id; mv id pid; wait', options);
  await expect.poll(() => existsSync(join(sandbox.project, 'pid'))).toBe(true);
  stop.abort();
  expect(await running).toMatchObject({ code: null, timedOut: false });
  await expect.poll(() => isRunning(Number(sandbox.read('pid')))).toBe(false);
  expect(await sh('true', options)).toMatchObject({ code: null, hasStarted: false });
});

test('too much output kills the program, or is dropped', async () => {
  expect(await sh('yes', { maxOutputBytes: 4 })).toMatchObject({ code: null, stdout: 'y\ny\n', timedOut: false });
  expect(await sh('echo abcdef', { maxOutputBytes: 4, dropsExcess: true })).toMatchObject({ code: 0, stdout: 'abcd' });
});

test('a process that is left with the pipes is waited for only on request', async () => {
  const left = await sh('sleep 60 & echo $!');
  process.kill(Number(left.stdout));
  expect(left.code).toBe(0);
  expect(await sh('sleep 60 &', { waitsForPipes: true, timeoutMs: 1_000 })).toMatchObject({ timedOut: true });
});

test('outputOf trims, and rejects with the cause', async () => {
  expect(await outputOf('/bin/sh', ['-c', 'echo " $WORD "'], { env: { WORD: 'a' } })).toBe('a');
  await expect(outputOf('/bin/sh', ['-c', 'echo broken >&2; exit 1'])).rejects.toThrow('broken');
  await expect(outputOf(join(createSandbox().project, 'missing'), [])).rejects.toMatchObject({ code: 'ENOENT' });
});

test("a time-out also ends a program that shares Hooktray's process group", async () => {
  let pid = 0;
  const onStart = (id) => {
    pid = id;
  };
  expect(await sh('exec sleep 60', { timeoutMs: 50, detached: false, onStart })).toMatchObject({ timedOut: true });
  await expect.poll(() => isRunning(pid)).toBe(false);
});
