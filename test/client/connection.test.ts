import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { devDependencies } from '../../package.json';
import { lastClientVersion } from '../../src/agents/claude/client-version';
import { CONNECTED_EVENTS } from '../../src/agents/claude/payload';
import { connectionStatus } from '../../src/features/connection/status';
import { bash, runHeadless } from '../support/claude-client';
import { MCP_SERVER } from '../support/mcp-server';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

test.each(['open', 'closed'])('a session with the app %s is recorded, and every hook is silent', async (state) => {
  const sandbox = await createSandbox({ projectName: '我的 project' }).install();
  if (state === 'open') await startApp(sandbox);

  const run = await runHeadless(sandbox, { prompt: 'say hello', steps: [bash('echo hello')], allow: ['Bash'] });

  expect(run.results).toMatchObject([{ content: 'hello', isError: false }]);
  expect(run.hooks.map((hook) => hook.hook_event)).toEqual(
    expect.arrayContaining(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop']),
  );
  for (const hook of run.hooks) expect(hook).toMatchObject({ exit_code: 0, stdout: '', stderr: '' });
  const { db } = sandbox.engine().store;
  expect(db.all('SELECT id, project, ended_at FROM sessions')).toEqual([
    { id: run.sessionId, project: sandbox.project, ended_at: expect.any(Number) },
  ]);
  expect(db.all('SELECT text FROM prompts')).toEqual([{ text: 'say hello' }]);
});

test('only the tools whose end matters fire a hook when they end', async () => {
  const sandbox = await createSandbox().install();
  const file_path = sandbox.write('a.txt', 'one');
  const server = { command: 'node', args: [sandbox.write('mcp.cjs', MCP_SERVER)] };
  const run = await runHeadless(sandbox, {
    steps: [
      { name: 'Read', input: { file_path } },
      { name: 'Read', input: { file_path: `${file_path}.missing` } },
      { name: 'Edit', input: { file_path, old_string: 'one', new_string: 'two' } },
      { name: 'Write', input: { file_path: `${file_path}.new`, content: 'new' } },
      bash('true'),
      bash('exit 3'),
      { name: 'mcp__x__ping', input: {} },
    ],
    allow: ['Read', 'Edit', 'Write', 'Bash', 'mcp__x'],
    args: ['--mcp-config', JSON.stringify({ mcpServers: { x: server } })],
  });

  expect(run.results.map(({ isError }) => isError)).toEqual([false, true, false, false, false, true, false]);
  const fired = run.hooks.map((hook) => hook.hook_name);
  expect(fired.filter((name) => name === 'PreToolUse:Read')).toHaveLength(2);
  expect(fired.filter((name) => name.startsWith('PostToolUse'))).toEqual([
    'PostToolUse:Edit',
    'PostToolUse:Write',
    'PostToolUse:Bash',
    'PostToolUseFailure:Bash',
    'PostToolUse:mcp__x__ping',
  ]);
});

test('an older client is given no event that it would warn of, until it is upgraded', async () => {
  const sandbox = createSandbox();
  await runHeadless(sandbox, { steps: [bash('echo \'{"version":"1.0.0"}\'')], allow: ['Bash'] });
  const projects = join(sandbox.claude, 'projects');
  const transcript = join(
    projects,
    readdirSync(projects, { recursive: true }).find((name) => name.endsWith('.jsonl')),
  );
  const [current, version] = [sandbox.read(transcript), lastClientVersion(sandbox.claude)];
  expect(version).toBe(devDependencies['@anthropic-ai/claude-code']);
  const events = () => Object.keys(JSON.parse(sandbox.read(sandbox.settingsFile)).hooks);
  const state = () => connectionStatus(sandbox.engine().store).state;

  sandbox.write(transcript, current.replaceAll(`"version":"${version}"`, '"version":"2.1.99"'));
  await sandbox.install();
  expect(CONNECTED_EVENTS.filter((event) => !events().includes(event))).toEqual(['PermissionDenied', 'Interrupt']);
  expect(state()).toBe('connected');

  sandbox.write(transcript, current);
  expect(state()).toBe('removed');
  await sandbox.install();
  expect(events()).toHaveLength(CONNECTED_EVENTS.length);
});
