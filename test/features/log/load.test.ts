import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sendFrame } from '../../../src/core/channel/client';
import { readEndpoint } from '../../../src/core/channel/endpoint';
import { encodeFrame } from '../../../src/core/channel/frame';
import { diagnosticsFile } from '../../../src/store/diagnostics';
import { entryFile } from '../../../src/store/locations';
import { clientEnv, payloadOf } from '../../support/hooks';
import { callEvents, logged } from '../../support/log';
import { createSandbox } from '../../support/sandbox';
import { startApp } from '../../support/served-app';

const SESSIONS = 16;
const CALLS = 313;
/** One event in this many takes the helper's second way, through a program of its own. A process for each would take minutes. */
const RELAYED_EVERY = Number(process.env.RELAYED_EVERY ?? 61);
const TWICE_EVERY = 97;

test('16 sessions send 10,000 events at once, and none is lost or doubled', {
  timeout: 600_000,
}, async () => {
  const sandbox = createSandbox();
  const app = await startApp(sandbox);
  const viaApp = async (frame) => (await sendFrame(readEndpoint(sandbox.data), frame)).reply;
  const viaProgram = async (frame) => {
    const { stdout } = await sandbox.start(process.execPath, [entryFile('once'), sandbox.data], {
      input: encodeFrame(frame),
    }).done;
    return /^ok (.*)\n$/.exec(stdout)?.[1];
  };
  let sent = 0;
  const replies = new Set();
  const send = async (payload) => {
    const number = ++sent;
    const frame = {
      event: payload.hook_event_name,
      deliveryId: `d${number}`,
      env: clientEnv(sandbox),
      payload: JSON.stringify(payload),
    };
    const ways = [number % RELAYED_EVERY === 0 ? viaProgram : viaApp, ...(number % TWICE_EVERY === 0 ? [viaApp] : [])];
    for (const reply of await Promise.all(ways.map((way) => way(frame)))) replies.add(reply);
  };
  const expected = [];
  const session = async (session_id) => {
    for (let index = 0; index < CALLS; index++) {
      const command = `echo ${session_id} ${index}`;
      const { pre, post, failure } = callEvents(sandbox, `${session_id}-${index}`, command, { session_id });
      const end = index % 5 === 0 ? failure(`Exit code 2\n${command}`) : post({ stdout: command });
      expected.push(`${command} ${index % 5 === 0 ? 2 : 0} ${command}`);
      for (const payload of index % 7 === 0 ? [end, pre] : [pre, end]) await send(payload);
      // The end of a turn starts the indexer, which is one more writer.
      if (index % 100 === 99) await send(payloadOf(sandbox, 'Stop', { session_id }));
    }
  };

  const searching = setInterval(() => app.call('log.list', { filter: { query: 'echo' }, limit: 50 }), 200);
  await Promise.all(Array.from({ length: SESSIONS }, (_, index) => session(`session-${index}`)));
  clearInterval(searching);

  expect(sent).toBeGreaterThanOrEqual(10_000);
  expect([...replies]).toEqual(['']);
  expect(existsSync(diagnosticsFile(sandbox.data))).toBe(false);
  const entries = logged(sandbox.engine(), { query: 'echo session' });
  expect(entries.map(({ command, exitCode, output }) => `${command} ${exitCode} ${output}`).sort()).toEqual(
    expected.sort(),
  );
});
