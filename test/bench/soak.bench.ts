import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sendFrame } from '../../src/core/channel/client';
import { readEndpoint } from '../../src/core/channel/endpoint';
import { encodeFrame } from '../../src/core/channel/frame';
import { enginePid } from '../support/engines';
import { clientEnv, payloadOf } from '../support/hooks';
import { createSandbox, ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { median, report } from './support/measure';

const EVENTS = Number(process.env.SOAK_EVENTS ?? 100_000);
const SESSIONS = 16;
/** All in the first half, so that the second shows one process's memory and files over a long run. */
const KILLS = 8;

/** The helper's own steps, without a process per event: the engine if it replies, or else the program that starts one. */
async function relay(sandbox, payload, cwd) {
  const event = payload.hook_event_name;
  const env = { ...clientEnv(sandbox), CLAUDE_PROJECT_DIR: cwd };
  const frame = { event, deliveryId: randomUUID(), env, payload: JSON.stringify(payload) };
  const { reached, reply } = await sendFrame(readEndpoint(sandbox.data), frame);
  if (reply !== undefined || (reached && event === 'PermissionRequest'))
    return { reply: reply ?? '', wasSentAgain: false };
  const { stdout } = await sandbox.start(process.execPath, [join(ROOT, 'out/node/once.cjs'), sandbox.data], {
    input: encodeFrame(frame),
  }).done;
  expect(stdout).toMatch(/^ok .*\n$/);
  return { reply: stdout.slice(3, -1), wasSentAgain: true };
}

/** Denies each request with its own command as the reason, so that an answer in the wrong place shows. */
async function answerAll(app) {
  for (;;) {
    const { shown } = await app.call('requests.queue', {});
    if (shown)
      await app.call('requests.answer', { id: shown.id, answer: { type: 'deny', reason: shown.content.command } });
    else await sleep(10);
  }
}

test(`${EVENTS} mixed events from ${SESSIONS} sessions, with kill -9 and handovers`, async () => {
  const sandbox = await createSandbox().install();
  const counts = { sent: 0, sentAgain: 0, answered: 0, turns: 0 };
  const commands = new Set();
  const edits = new Map();

  async function session(index) {
    const file = sandbox.write(join(sandbox.home, `project-${index}/file.txt`), 'version 0\n');
    const cwd = join(file, '..');
    for (let turn = 0; counts.sent < EVENTS; turn++) {
      const send = async (event, fields = {}) => {
        const payload = payloadOf(sandbox, event, {
          session_id: `session-${index}`,
          prompt_id: `prompt-${turn}`,
          cwd,
          ...fields,
        });
        const { reply, wasSentAgain } = await relay(sandbox, payload, cwd);
        counts.sent++;
        counts.sentAgain += Number(wasSentAgain);
        return reply;
      };
      const call = async (tool_name, tool_input, act = () => {}) => {
        const fields = { tool_name, tool_input, tool_use_id: randomUUID() };
        expect(await send('PreToolUse', fields)).toBe('');
        await act();
        await send('PostToolUse', { ...fields, tool_response: { stdout: 'ok' } });
      };
      await send('UserPromptSubmit', { prompt: `turn ${turn}` });
      for (let step = 0; step < 6; step++) {
        const command = `${step === 0 ? 'node tool.js' : 'echo'} ${index}-${turn}-${step}`;
        await call('Bash', { command });
        commands.add(command);
        await call('Read', { file_path: file });
      }
      await call('Write', { file_path: file, content: '' }, () => sandbox.write(file, `version ${turn + 1}\n`));
      edits.set(file, turn + 1);
      const command = `deploy ${index}-${turn}`;
      const reply = await send('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
      if (reply) expect(JSON.parse(reply).hookSpecificOutput.decision).toEqual({ behavior: 'deny', message: command });
      counts.answered += Number(reply !== '');
      await send('Stop');
      counts.turns++;
    }
  }

  const openApp = async () => {
    const app = await startApp(sandbox);
    await app.attach();
    answerAll(app).catch(() => {});
    return app;
  };
  const reach = (count) =>
    expect.poll(() => counts.sent, { timeout: 1_500_000, interval: 50 }).toBeGreaterThanOrEqual(count);
  let app = await openApp();
  const samples = [];
  const operator = async () => {
    for (let kill = 1; kill <= KILLS; kill++) {
      const third = (part) => reach((EVENTS * (kill - 1 + part / 3)) / (2 * KILLS));
      await third(1);
      await app.stop('SIGKILL');
      await third(2);
      expect(readEndpoint(sandbox.data).hasUi).toBe(false);
      process.kill(enginePid(sandbox), 'SIGKILL');
      await third(3);
      expect(readEndpoint(sandbox.data).hasUi).toBe(false);
      app = await openApp();
    }
    for (let percent = 60; percent < 100; percent++) {
      await reach((EVENTS * percent) / 100);
      const memory = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${app.child.pid}/status`, 'utf8'))[1]) / 1024;
      samples.push({ memory, files: readdirSync(`/proc/${app.child.pid}/fd`).length });
    }
  };
  const started = performance.now();
  await Promise.all([operator(), ...Array.from({ length: SESSIONS }, (_, index) => session(index))]);
  const seconds = (performance.now() - started) / 1000;

  const listed = async (...args) =>
    JSON.parse((await sandbox.cli([...args, '--json', '--limit', String(EVENTS)])).stdout);
  const logged = (await listed('log')).map(({ command }) => command).filter((command) => !command.startsWith('deploy'));
  expect(logged.sort()).toEqual([...commands].sort());
  for (const [file, count] of edits) expect(await listed('backups', file)).toHaveLength(count);
  const { db } = sandbox.engine().store;
  expect(db.get("SELECT count(*) AS count FROM notices WHERE kind = 'finished'").count).toBe(counts.turns);
  expect(db.all("SELECT title_en, body FROM notices WHERE kind = 'problem'")).toEqual([]);

  console.log(
    `Soak: ${counts.sent} events in ${seconds.toFixed(0)} s, ${KILLS} kills of the app and ${KILLS} of the engine without a window, ${KILLS} handovers, ${counts.sentAgain} sent a second time; none lost or doubled; ${counts.answered} answers, each to its own request`,
  );
  for (const [name, unit] of [
    ['memory', 'MB'],
    ['files', 'open files'],
  ]) {
    const [early, late] = [samples.slice(0, 10), samples.slice(-10)].map((part) =>
      median(part.map((sample) => sample[name])),
    );
    report(`Soak, ${name} in the last tenth`, late, {
      unit,
      reference: early,
      against: '30% of the run earlier',
      atMost: 1.1,
    });
  }
});
