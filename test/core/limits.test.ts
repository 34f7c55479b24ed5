import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addNotice, listNotices, MAX_NOTICES } from '../../src/core/notice-history';
import { verbatim } from '../../src/lib/text/localized';
import { payloadOf, sendHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const MB = 2 ** 20;

/** Each gives a call as JSON text, and what the reason for asking must say. */
const PAST_THE_EDGE = {
  'a payload of 129 MB': [(call) => call('Write', { content: 'x'.repeat(129 * MB) }), /larger than 128 MB/],
  'a command of 5 million characters': [
    (call) => call('Bash', { command: `echo ${'x '.repeat(2.5e6)}` }),
    /long|limit/i,
  ],
  'substitutions 5,000 deep': [
    (call) => call('Bash', { command: `${'echo $('.repeat(5_000)}${')'.repeat(5_000)}` }),
    /nest|deep|pars|read/i,
  ],
  'a file of 101 MB about to be overwritten': [
    (call, sandbox) => {
      const file_path = sandbox.write('huge.bin', '');
      truncateSync(file_path, 101 * MB);
      return call('Write', { file_path, content: '' });
    },
    /cannot back up/,
  ],
};

test.each(['open', 'closed'])(
  'with the app %s, what is past a limit asks, and the next call is as usual',
  async (state) => {
    const sandbox = await createSandbox().install();
    if (state === 'open') await startApp(sandbox);
    let calls = 0;
    const call = (tool_name, tool_input) =>
      payloadOf(sandbox, 'PreToolUse', { tool_name, tool_input, tool_use_id: `call-${calls++}` });
    for (const [name, [make, reason]] of Object.entries(PAST_THE_EDGE)) {
      expect(await sendHook(sandbox, make(call, sandbox)), name).toMatchObject({
        stderr: '',
        reply: {
          hookSpecificOutput: { permissionDecision: 'ask', permissionDecisionReason: expect.stringMatching(reason) },
        },
      });
    }
    const nested = JSON.stringify(call('mcp__x__deep', { value: 'HERE' })).replace(
      '"HERE"',
      '['.repeat(100_000) + ']'.repeat(100_000),
    );
    expect(await sendHook(sandbox, nested, { event: 'PreToolUse' })).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(await sendHook(sandbox, call('Bash', { command: 'ls' }))).toMatchObject({ code: 0, stdout: '' });
  },
);

test('the Inbox keeps its newest entries', () => {
  const { db } = createSandbox().engine().store;
  db.transaction(() => {
    for (let n = 0; n <= MAX_NOTICES; n++) addNotice(db, { key: `${n}`, kind: 'info', title: verbatim(`${n}`) });
  });
  const kept = listNotices(db, { limit: 2 * MAX_NOTICES });
  expect([kept.length, kept.at(-1).title.en]).toEqual([MAX_NOTICES, '1']);
});
