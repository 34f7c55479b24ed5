import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, runHeadless, startHeadless, startUnderSdkHost } from '../support/claude-client';
import { attendedApp } from '../support/requests';
import { createSandbox } from '../support/sandbox';

const made = (sandbox, name) => existsSync(join(sandbox.project, name));

test('each answer does in the real client what its button says', async () => {
  const { sandbox, answerNext } = await attendedApp();
  const steps = ['touch allowed', 'touch denied', 'node -e 1', 'node -e 1', 'touch stopped', 'touch never'].map(
    (command) => bash(command),
  );
  const client = await startHeadless(sandbox, { steps });

  expect(await answerNext({ type: 'allow' })).toMatchObject({ isHeadless: true, handBackAt: expect.any(Number) });
  await answerNext({ type: 'deny', reason: '请改用 yarn' });
  await answerNext({ type: 'always' });
  expect((await answerNext({ type: 'deny', stop: true })).content.command).toBe('touch stopped');

  const { results } = await client.done;
  expect(['allowed', 'denied', 'stopped', 'never'].filter((name) => made(sandbox, name))).toEqual(['allowed']);
  expect(results).toHaveLength(5);
  expect(results[1]).toMatchObject({ isError: true, content: expect.stringContaining('请改用 yarn') });
  expect(JSON.parse(sandbox.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(node -e 1)']);
});

test('an unanswered request under -p is handed back and not granted', async () => {
  const { sandbox, shown } = await attendedApp({ alerts: { handBackSeconds: 1 } });
  const { results } = await runHeadless(sandbox, { steps: [bash('touch x')] });
  expect([results[0].isError, made(sandbox, 'x'), await shown()]).toEqual([true, false, undefined]);
});

test('with the app closed nothing is granted, and the history tells what happened', async () => {
  const sandbox = await createSandbox().install();
  await runHeadless(sandbox, { steps: [bash('touch x'), { text: 'I was not allowed.' }] });
  expect(made(sandbox, 'x')).toBe(false);
  expect(sandbox.engine().store.db.all('SELECT kind, body, unread FROM notices')).toEqual([
    { kind: 'permission', body: 'Bash: touch x', unread: 1 },
    { kind: 'finished', body: 'I was not allowed.', unread: 1 },
  ]);
});

test('an API error is a failed alert', async () => {
  const { sandbox, alerts } = await attendedApp();
  await runHeadless(sandbox, { steps: Array(20).fill({ status: 400 }) });
  await expect.poll(alerts).toMatchObject([{ kind: 'failed', body: expect.stringContaining('scripted error') }]);
});

test("an SDK host's own dialog is treated like the terminal's: no countdown, and the first answer wins", async () => {
  const { sandbox, app, nextRequest, shown, answerNext } = await attendedApp();
  const host = await startUnderSdkHost(sandbox, { steps: [bash('touch one'), bash('touch two')] });
  expect(await nextRequest()).toMatchObject({ isHeadless: false, handBackAt: null });
  await answerNext({ type: 'terminal' });
  expect(await app.call('requests.waiting')).toMatchObject([{ place: 'terminal' }]);
  await expect.poll(() => host.asked).toHaveLength(1);
  host.allow(host.asked[0]);
  await answerNext({ type: 'allow', note: 'Then stop' });
  await expect.poll(() => JSON.stringify(host.model.requests)).toContain('and added: Then stop');
  expect([made(sandbox, 'one'), made(sandbox, 'two'), await shown()]).toEqual([true, true, undefined]);
});
