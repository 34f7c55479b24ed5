import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, runHeadless, startInteractive } from '../support/claude-client';
import { attendedApp } from '../support/requests';

const never = () => new Promise(() => {});

async function rig(options, config = {}) {
  const attended = await attendedApp({ alerts: { popups: false, ...config } });
  const { app, sandbox } = attended;
  const client = await startInteractive(sandbox, options);
  const row = async () => (await app.call('board.rows')).rows[0];
  await expect.poll(row).toMatchObject({ status: 'ready', canReply: true });
  const { id: sessionId } = await row();
  const timeline = async () => (await app.call('board.timeline', { sessionId, limit: 99 })).items;
  const reply = (text) => app.call('board.reply', { sessionId, text });
  return {
    ...attended,
    client,
    row,
    reply,
    timeline,
    /** The client calls itself busy for a moment after its last hook. */
    send: (text) => expect.poll(() => reply(text)).toBeNull(),
    prompts: async () => (await timeline()).flatMap((item) => (item.type === 'prompt' ? item.text.trim() : [])),
  };
}

test('beside a dev server each turn finishes, under the name that the client shows', async () => {
  const { client, row, send, alerts, sandbox } = await rig(
    {
      args: ['--allowedTools', 'Bash'],
      model: { side: () => ({ text: '{"title":"Serve the site"}' }) },
      steps: [bash('sleep 40', { run_in_background: true }), { text: 'It runs.' }, { text: 'Still here.' }],
    },
    { notifyTurnsOverSeconds: 0 },
  );
  await send('Start the dev server, please');
  await expect.poll(row).toMatchObject({
    status: 'done',
    name: 'Serve the site',
    backgroundLines: ['sleep 40'],
    model: expect.stringMatching(/^claude-/),
    contextTokens: 10,
  });
  await send('And now?');
  await expect.poll(() => alerts().map(({ body }) => body)).toEqual(['It runs.', 'Still here.']);
  await client.prompt('/rename My server');
  await expect.poll(row).toMatchObject({ name: 'My server', prompt: 'And now?' });
  expect(JSON.parse((await sandbox.cli(['status', '--json'])).stdout).sessions).toMatchObject([
    { name: 'My server', state: 'done', lastMessage: 'Still here.' },
  ]);
  client.tmux('kill-pane', '-t', client.pane);
  await expect.poll(row).toBeUndefined();
});

test.each(['SIGKILL', 'SIGHUP'])('a client that gets %s in mid-turn fails, and can be resumed', async (signal) => {
  const { client, row, send, alerts, sandbox } = await rig({ steps: [{ text: 'First.' }, never] });
  await send('Remember the walrus');
  await send('Go on');
  await expect.poll(() => client.model.requests.filter(({ main }) => main)).toHaveLength(2);
  process.kill(client.pid, signal);
  await expect.poll(alerts).toMatchObject([{ kind: 'failed', body: expect.stringContaining('claude --resume') }]);
  const { resumeCommand, status, id } = await row();
  expect(status).toBe('failed');
  const [, cwd, words] = /^cd (\S+) && claude (.*)$/.exec(resumeCommand);
  const { requests, sessionId } = await runHeadless(sandbox, { cwd, args: words.split(' ') });
  expect([sessionId, JSON.stringify(requests).includes('walrus')]).toEqual([id, true]);
  expect(await row()).toBeUndefined();
});

test('a reply is a real prompt, whatever it holds, and never a command', async () => {
  const { reply, send, prompts, sandbox, client } = await rig({});
  const texts = [
    '!touch ran',
    'Two\nlines, 中文',
    '/tmp/x is wrong',
    'See C:\\',
    'Ask @src',
    `Long ${'word '.repeat(30)}end`,
  ];
  for (const text of texts) await send(text);
  await send('\u001b[201~\u0015!touch ran\r');
  await send(Array.from({ length: 40 }, (_, n) => `Line ${n}`).join('\n'));
  await expect.poll(prompts).toEqual([...texts, '[201~!touch ran', expect.stringContaining('Line 39')]);
  expect(await reply('/clear')).toBe('command');
  expect(existsSync(join(sandbox.project, 'ran'))).toBe(false);
  expect(JSON.stringify(client.model.requests)).toContain('!touch ran');
});

test('a reply lands in no dialog, draft, shell mode, list or copy mode', async () => {
  const { client, reply, send, prompts, sandbox, row } = await rig({ steps: [bash('touch approved')] });
  const refuses = async (obstacle) => {
    expect(await reply('yes, really')).toBe(obstacle);
    expect(client.screen()).not.toContain('really');
  };
  const after = async (keys, shown) => {
    client.keys(...keys);
    await client.waitFor(shown);
  };
  await send('Begin');
  await client.waitFor(/Do you want to/);
  await expect.poll(row).toMatchObject({ request: { summary: 'Bash: touch approved', isInPopup: false } });
  await refuses('dialog');
  await after(['Escape'], /Interrupted/);
  await expect.poll(row).toMatchObject({ status: 'ready' });

  await after(['-l', 'my draft'], /my draft/);
  await refuses('draft');
  client.keys('Home');
  await expect.poll(() => client.tmux('display', '-p', '#{cursor_x}')).toBe('2');
  await refuses('draft');
  await after(['C-k'], /^❯\s*$/m);
  await after(['-l', '!'], /shell mode/);
  await refuses('covered');
  await after(['BSpace'], /^❯\s*$/m);
  await after(['C-r'], /Filter history/);
  await refuses('covered');
  await after(['Escape'], /^❯\s*$/m);
  client.tmux('copy-mode', '-t', client.pane);
  await refuses('covered');
  client.keys('-X', 'cancel');
  await client.prompt('/model');
  await client.waitFor(/Sonnet/);
  await expect.poll(() => reply('yes, really')).toBe('dialog');
  await after(['Escape'], /^❯\s*$/m);

  await send('At last');
  await expect.poll(prompts).toEqual(['Begin', 'At last']);
  expect(existsSync(join(sandbox.project, 'approved'))).toBe(false);
});

test('a reply lands in no shell: not in a synchronized pane, nor while the client is suspended or gone', async () => {
  const { client, reply, send, sandbox, row } = await rig({ inShell: true });
  const other = client.tmux('split-window', '-d', '-l', '5', '-P', '-F', '#{pane_id}', '-c', sandbox.project, 'sh');
  client.tmux('send-keys', '-t', other, '-l', 'touch ran');
  client.tmux('set-option', '-w', 'synchronize-panes', 'on');
  await send('touch ran');
  await expect.poll(row).toMatchObject({ status: 'done' });
  client.tmux('kill-pane', '-t', other);

  // Suspended any sooner, the client would go on calling itself busy.
  const folder = join(sandbox.env.CLAUDE_CONFIG_DIR, 'sessions');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json')),
  );
  await expect.poll(() => JSON.parse(readFileSync(file, 'utf8')).status).toBe('idle');
  client.keys('C-z');
  await client.waitFor(/Stopped/);
  expect(await reply('touch ran\ntouch ran')).toBe('covered');
  client.keys('kill -9 %1', 'Enter');
  await expect.poll(() => reply('touch ran\ntouch ran')).toBe('ended');
  expect(existsSync(join(sandbox.project, 'ran'))).toBe(false);
});
