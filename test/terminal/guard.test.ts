import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, startInteractive } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

test('in auto mode an ask waits for the person, shows the rule, and ignores the allow hotkey', async () => {
  const sandbox = await createSandbox().install();
  const file = sandbox.write('.env', 'SCRATCH=1\n');
  const app = await startApp(sandbox);
  await app.attach();
  const client = await startInteractive(sandbox, { mode: 'auto', steps: [bash('echo start && rm .env')] });
  await client.prompt('tidy up');

  const shown = async () => (await app.call('requests.queue', {})).shown;
  await expect
    .poll(shown)
    .toMatchObject({ stopReasons: [{ ruleId: 'env-files', matched: 'rm .env' }], backedUp: 'all' });
  await client.waitFor(/guard asks first/);
  const { id } = await shown();
  await expect(app.call('requests.answer', { id, answer: { type: 'allow' }, via: 'hotkey' })).rejects.toThrow();
  expect([(await shown()).id, existsSync(file)]).toEqual([id, true]);

  await app.call('requests.answer', { id, answer: { type: 'allow' }, via: 'popup' });
  await expect.poll(() => existsSync(file)).toBe(false);
});

test('an unanswered ask is denied in time although the app opens and quits meanwhile, and Claude carries on', async () => {
  const sandbox = await createSandbox().install();
  const file = sandbox.write('.env', 'SCRATCH=1\n');
  sandbox.configure({ guard: { denyAfterSeconds: 8 } });
  const client = await startInteractive(sandbox, { steps: [bash('rm .env'), { text: 'Carried on.' }] });
  await client.prompt('tidy up');
  await client.waitFor(/guard asks first/);
  const { db } = sandbox.engine().store;
  const history = () =>
    db.all("SELECT kind, outcome, title_en AS title, link FROM notices WHERE kind != 'finished' ORDER BY id");
  await expect.poll(history).toHaveLength(1);

  const app = await startApp(sandbox);
  await app.attach();
  await expect.poll(async () => (await app.call('requests.queue', {})).shown?.content.command).toBe('rm .env');
  await app.stop();

  await client.waitFor(/Carried on/);
  const [result] = client.model.results();
  expect(result.content).toMatch(/did not answer in time.*Hooktray asked because/s);
  expect(existsSync(file)).toBe(true);
  expect(history()).toMatchObject([
    { kind: 'permission', outcome: 'denied' },
    { title: expect.stringContaining('Denied after 8 s'), link: expect.stringContaining(result.id) },
  ]);
});
