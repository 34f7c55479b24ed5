import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { apiOf, command, group, pretty, withHook } from '../support/settings';

const reply = (value) => `echo '${JSON.stringify(value)}'`;
const decide = (permissionDecision, more = {}) =>
  reply({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...more } });
const effectOf = async (sandbox, event, handler) =>
  (
    await apiOf(sandbox.engine())('hooks.runTrial', {
      id: '',
      hook: { event, handler },
      payload: '{}',
      project: sandbox.project,
    })
  ).outcome.effect;

test('the bench says that a tool is stopped exactly when the client stops it', async () => {
  const sandbox = createSandbox();
  const handlers = [
    ...['true', 'echo hello', 'exit 1', 'exit 2', 'exit 3', 'no-such-program', 'sh missing.sh'].map((text) =>
      command(text),
    ),
    ...[
      decide('deny'),
      decide('ask'),
      decide('allow'),
      decide('Deny'),
      `${decide('deny')}; exit 1`,
      `${decide('allow')}; exit 2`,
      `echo hi; ${decide('deny')}`,
    ].map((text) => command(text)),
    ...[
      decide('deny', { hookEventName: undefined }),
      decide('deny', { hookEventName: 'Stop' }),
      reply({ decision: 'block' }),
      reply({ decision: 'deny' }),
      reply({ permissionDecision: 'deny' }),
    ].map((text) => command(text)),
    command('exit 2', { async: true }),
    command('no-such-program', { onFailure: 'block' }),
    command('sleep 5', { timeout: 0.2 }),
    command('sleep 5', { timeout: 0.2, onFailure: 'block' }),
  ];
  sandbox.write(
    sandbox.settingsFile,
    pretty({ hooks: { PreToolUse: handlers.map((handler, n) => group({ ...handler, if: `Bash(touch ${n})` })) } }),
  );
  await runHeadless(sandbox, { steps: handlers.map((_, n) => bash(`touch ${n}`)), allow: ['Bash'] });
  const [bench, client] = [{}, {}];
  for (const [n, handler] of handlers.entries()) {
    bench[JSON.stringify(handler)] = ['blocks', 'asks'].includes(await effectOf(sandbox, 'PreToolUse', handler));
    client[JSON.stringify(handler)] = !existsSync(join(sandbox.project, String(n)));
  }
  expect(bench).toEqual(client);
});

test.each([
  ['UserPromptSubmit', 'exit 2', 'blocks', 0],
  ['UserPromptSubmit', 'exit 1', 'error', 1],
  ['Stop', reply({ decision: 'block', reason: 'More' }), 'continues', 2],
  ['Stop', reply({ hookSpecificOutput: { hookEventName: 'Stop', additionalContext: 'More' } }), 'continues', 2],
  ['SessionStart', 'exit 2', 'proceeds', 1],
])('%s with %s %s', async (event, text, effect, turns) => {
  const sandbox = createSandbox();
  const handler = command(`! grep -q '"stop_hook_active":true' || exit 0; ${text}`);
  sandbox.write(sandbox.settingsFile, pretty(withHook(event, handler)));
  const { requests } = await runHeadless(sandbox, {});
  expect([await effectOf(sandbox, event, handler), requests.filter(({ main }) => main).length]).toEqual([
    effect,
    turns,
  ]);
});
