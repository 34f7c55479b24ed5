import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { EVENT_NAMES, EVENTS } from '../../src/agents/claude/events';
import { requestOf } from '../../src/features/hooks/bench/request';
import { samplePayload } from '../../src/features/hooks/bench/samples';
import { MAX_OUTPUT_BYTES } from '../../src/features/hooks/bench/trial';
import { wouldFire } from '../../src/features/hooks/what-runs';
import { deliver, recorded } from '../support/hooks';
import { createSandbox, ROOT, run } from '../support/sandbox';
import { apiOf, command, pretty } from '../support/settings';

function setUp(host = 'command') {
  const sandbox = createSandbox({ projectName: '我的 project' });
  const engine = sandbox.engine(host);
  const api = apiOf(engine);
  const trial = (handler, event = 'PreToolUse', payload = '{"session_id": "s"}') =>
    api('hooks.runTrial', { id: 'one', hook: { event, handler }, payload, project: sandbox.project });
  return { sandbox, engine, api, trial };
}

/** A killed process whose parent is gone may linger as a zombie. */
const isAlive = async (pid) => /^[^Z]/.test((await run('ps', ['-o', 'stat=', '-p', pid])).stdout.trim());

test("a command gets the payload, the folder and the client's variables", async () => {
  const { sandbox, trial } = setUp();
  sandbox.write(sandbox.settingsFile, pretty({ env: { MINE: 'yes' } }));
  const result = await trial(
    command(
      'cat; echo "$0|$PWD|$CLAUDE_PROJECT_DIR|$MINE|$CLAUDE_CODE_SESSION_ID|$CLAUDE_ENV_FILE"; echo no >&2; exit 1',
    ),
  );
  expect(result).toMatchObject({
    code: 1,
    stdout: `{"session_id":"s"}\n/bin/sh|${sandbox.project}|${sandbox.project}|yes|s|\n`,
    stderr: 'no\n',
  });
  expect(result.outcome.summary.en).toBe('Does not block: exit 1');
  expect(await trial(command('echo export A=1 >> "$CLAUDE_ENV_FILE"'), 'SessionStart')).toMatchObject({
    envFile: 'export A=1\n',
  });
  expect(await trial(command('echo', { args: ['${CLAUDE_PROJECT_DIR}', '$HOME;'] }))).toMatchObject({
    stdout: `${sandbox.project} $HOME;\n`,
  });
  expect(await trial(command('no-such-program', { args: [] }))).toMatchObject({
    code: null,
    stderr: expect.stringContaining('ENOENT'),
  });
});

test.each(['timeout', 'person'])('a hook that hangs is stopped with its children, by %s', async (by) => {
  const { sandbox, api, trial } = setUp();
  const detached = `node -e 'console.log(require("child_process").spawn("sleep", ["60"], { detached: true }).pid)' >> pids`;
  const running = trial(
    command(`trap '' TERM; sleep 60 & echo $! > pids; ${detached}`, { timeout: by === 'timeout' ? 2 : 60 }),
  );
  const pids = () => (existsSync(join(sandbox.project, 'pids')) ? sandbox.read('pids').trim().split('\n') : []);
  await expect.poll(pids).toHaveLength(2);
  if (by === 'person') await api('hooks.stopTrial', { id: 'one' });
  expect(await running).toMatchObject({ stoppedBy: by, code: null });
  await expect.poll(() => Promise.all(pids().map(isAlive))).toEqual([false, false]);
});

test('a flood of output is cut, and bad input is named', async () => {
  const { trial } = setUp();
  expect((await trial(command('yes | head -c 5000000'))).stdout).toHaveLength(MAX_OUTPUT_BYTES + 2);
  await expect(trial(command(), 'Stop', '{\n"a": 1,}')).rejects.toThrow('trailing comma at line 2');
  await expect(trial({ type: 'prompt', prompt: 'x' })).rejects.toThrow('Only command and http');
  await expect(trial({ type: 'http', url: 'nope' })).rejects.toThrow('complete URL');
});

test('an http hook posts the payload with only the allowed variables', async () => {
  const { sandbox, trial } = setUp();
  sandbox.write(sandbox.settingsFile, pretty({ env: { A: '1', B: '2' } }));
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push([request.headers['x-key'], await text(request)]);
    if (request.url !== '/hang') response.writeHead(Number(request.url.slice(1))).end('{"decision":"block"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.onCleanup(() => server.close().closeAllConnections());
  const post = async (path, more = {}) =>
    (
      await trial({
        type: 'http',
        url: `http://127.0.0.1:${server.address().port}/${path}`,
        headers: { 'x-key': '$A-${B}' },
        allowedEnvVars: ['A'],
        ...more,
      })
    ).outcome.summary.en;
  expect([await post(200), await post(500), await post('hang', { timeout: 0.3 })]).toEqual([
    'Blocks: "decision": "block"',
    'Does not block: HTTP 500',
    'Does not block: it timed out',
  ]);
  expect(seen[0]).toEqual(['1-', '{"session_id":"s"}']);
});

test('recent payloads are masked, and large ones are not kept', async () => {
  const { sandbox, engine, api } = setUp('serve');
  const send = (text) => deliver(engine, recorded(sandbox, 'UserPromptSubmit', { prompt: text }));
  await send('use API_TOKEN=abcdef123456789');
  await send('x'.repeat(100_000));
  const recent = await api('hooks.recentPayloads', { event: 'UserPromptSubmit' });
  expect(recent.map((payload) => JSON.parse(payload.text).prompt)).toEqual([
    expect.stringMatching(/^use API_TOKEN=(?!abcdef123456789)/),
  ]);
});

test('each sample has only fields that the real client sends, and the one that its matcher tests', () => {
  const folder = join(ROOT, 'test/fixtures/payloads');
  const real = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  expect(EVENT_NAMES).toHaveLength(35);
  for (const event of EVENT_NAMES.filter((name) => name !== 'TeammateIdle')) {
    const sent = real.filter((payload) => payload.hook_event_name === event).flatMap(Object.keys);
    const { permission_mode: _, ...sample } = samplePayload({ event, handler: {} }, '/p');
    expect(sent).toEqual(expect.arrayContaining([...Object.keys(sample), EVENTS[event].matches ?? 'cwd']));
  }
});

test.each([
  ['PreToolUse', 'Edit|Write'],
  ['PostToolUse', 'mcp__x__.*'],
  ['SessionStart', 'compact'],
  ['SubagentStop', 'reviewer'],
])('the sample for %s fits %s', (event, matcher) => {
  const [hook, place] = [
    { event, matcher, handler: {} },
    { folder: '/p', home: '/h' },
  ];
  expect(
    [hook, { ...hook, matcher: 'other' }].map((each) => wouldFire(each, samplePayload(hook, '/p'), place)),
  ).toEqual([true, false]);
});

test('what the other types would send', () => {
  const payload = '{"tool_input": {"file_path": "$&"}}';
  expect(requestOf({ type: 'agent', prompt: 'See $ARGUMENTS.' }, payload)).toBe(
    'See {"tool_input":{"file_path":"$&"}}.',
  );
  expect(
    JSON.parse(
      requestOf({ type: 'mcp_tool', server: 's', tool: 't', input: { a: ['${tool_input.file_path}'] } }, payload),
    ).arguments,
  ).toEqual({ a: ['$&'] });
});

test.each(['Bash(git push *)', 'Bash(npm test:*)', 'Edit(*.ts)', 'Read(src/**)', 'Write(~/notes/*.md)'])(
  'the sample passes %s',
  (rule) => {
    const hook = { event: 'PreToolUse', handler: { if: rule } };
    expect(wouldFire(hook, samplePayload(hook, '/p'), { folder: '/p', home: '/h' })).toBe(true);
  },
);
