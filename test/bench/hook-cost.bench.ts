import { join } from 'node:path';
import { test } from 'vitest';
import { bash } from '../support/claude-client';
import { clientEnv, installedCommand, payloadOf, recorded } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { PEER_COMMAND, setHooks, timeCalls } from './support/client-timing';
import { race, report } from './support/measure';

const CALLS = 40;
const times = (step) => Array.from({ length: CALLS }, (_, index) => step(index));

const WORKLOADS = {
  Read: {
    atMost: 1 / 4,
    steps: (sandbox) =>
      times((n) => ({ name: 'Read', input: { file_path: sandbox.write(`f${n}.txt`, `line ${n}\n`) } })),
  },
  'read-only Bash': { atMost: 1 / 4, steps: () => times((n) => bash(`ls -a . | head -n ${n + 1}`)) },
  Edit: {
    atMost: 1 / 3,
    steps(sandbox, round) {
      const file_path = sandbox.write(`source${round}.ts`, times((n) => `export const value${n} = 'old';\n`).join(''));
      return times((n) => ({
        name: 'Edit',
        input: { file_path, old_string: `value${n} = 'old'`, new_string: `value${n} = 'new'` },
      }));
    },
  },
};

async function contestants() {
  const [none, floor, peer, open, closed] = Array.from({ length: 5 }, () => createSandbox());
  setHooks(floor, { PreToolUse: 'true', PostToolUse: 'true' });
  setHooks(peer, { PreToolUse: PEER_COMMAND });
  await Promise.all([open.install(), closed.install()]);
  await startApp(open);
  return { none, floor, peer, open, closed };
}

test.each(Object.entries(WORKLOADS))(
  'what the hooks add to a call of %s, in the real client',
  async (name, { atMost, steps }) => {
    const { none, floor, peer, open, closed } = await timeCalls(await contestants(), steps, 3);
    const against = { reference: peer - none, against: 'cc-safety-net' };
    report(`${name}, floor (a Pre and a Post hook running true)`, floor - none, against);
    report(`${name}, app open, all hooks together`, open - none, { ...against, atMost });
    report(`${name}, app closed, mean of its two hooks`, (closed - none) / 2, { ...against, atMost: 1 });
  },
);

test('each hook by itself, app closed', async () => {
  const sandbox = await createSandbox().install();
  sandbox.write('a.txt', 'hello\n');
  let calls = 0;
  const runner = (command, payload) => () =>
    sandbox.start('/bin/sh', ['-c', command], {
      input: JSON.stringify({ ...payload, tool_use_id: `call-${calls++}` }),
      env: clientEnv(sandbox),
    }).done;
  const names = [
    'SessionStart.startup',
    'UserPromptSubmit',
    'PreToolUse.Read',
    'PostToolUse.Read',
    'PreToolUse.Bash',
    'PostToolUse.Bash',
    'PreToolUse.Edit',
    'PostToolUse.Edit',
    'PermissionRequest.Bash',
    'Stop',
    'SessionEnd.other',
  ];
  const own = names.map((name) => [
    name,
    runner(installedCommand(sandbox, name.split('.')[0]), recorded(sandbox, name, { session_id: 's' })),
  ]);
  const { peer, node, ...hooks } = await race({
    peer: runner(PEER_COMMAND, recorded(sandbox, 'PreToolUse.Bash')),
    node: runner('node -e 0', {}),
    ...Object.fromEntries(own),
  });
  report('node -e 0', node, { reference: peer, against: 'cc-safety-net' });
  for (const [name, ms] of Object.entries(hooks))
    report(`${name}, app closed`, ms, { reference: peer, against: 'cc-safety-net', atMost: 1 });
});

test('large payloads, app open', async () => {
  const sandbox = await createSandbox().install();
  await startApp(sandbox);
  for (const megabytes of [0.1, 2, 20]) {
    const tool_input = {
      file_path: join(sandbox.project, 'big.txt'),
      content: 'some 文字\n'.repeat((megabytes * 2 ** 20) / 13),
    };
    const input = Buffer.from(
      JSON.stringify(payloadOf(sandbox, 'PreToolUse', { tool_name: 'Write', tool_input, tool_use_id: 'big' })),
    );
    const runner = (command) => () =>
      sandbox.start('/bin/sh', ['-c', command], { input, env: clientEnv(sandbox) }).done;
    const { own, peer } = await race(
      { own: runner(installedCommand(sandbox, 'PreToolUse')), peer: runner(PEER_COMMAND) },
      { rounds: 5, warmUp: 1 },
    );
    report(`Write of ${megabytes} MB, app open`, own, { reference: peer, against: 'cc-safety-net' });
  }
});
