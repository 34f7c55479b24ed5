import { expect, test } from 'vitest';
import { callEngine } from '../../../src/api/engine-api';
import { upkeepStep } from '../../../src/features/log/upkeep';
import { deliver, payloadOf } from '../../support/hooks';
import { callEvents, filesHolding, logged } from '../../support/log';
import { createSandbox } from '../../support/sandbox';

function setUp() {
  const sandbox = createSandbox();
  const engine = sandbox.engine();
  const send = async (...payloads) => {
    const replies = [];
    for (const payload of payloads) replies.push(await deliver(engine, payload));
    return replies;
  };
  const turn = (word) =>
    send(payloadOf(sandbox, 'UserPromptSubmit', { prompt: word }), callEvents(sandbox, word, `echo ${word}`).post());
  return { sandbox, engine, send, turn };
}

test.each([
  ['a missing brace', (project) => `{"log": {"excludedProjects": [${project}]}`],
  ['a list that is none', (project) => `{"log": {"excludedProjects": ${project}}}`],
  ['a wrong item', (project) => `{"log": {"excludedProjects": [${project}, 1]}}`],
  ['a quoted false', () => '{"log": {"enabled": "false"}}'],
  ['a section that is none', () => '{"log": false}'],
])('with %s in config.json, nothing is recorded and the person is told once', async (_, text) => {
  const { sandbox, engine, turn } = setUp();
  sandbox.write(engine.store.config.file, text(JSON.stringify(sandbox.project)));

  const replies = [...(await turn('private-one')), ...(await turn('private-two'))];

  expect(filesHolding(sandbox, 'private-')).toEqual([]);
  expect(replies.filter((reply) => JSON.stringify(reply ?? '').includes('log is paused'))).toHaveLength(1);
  expect((await callEngine(engine, 'log.status', undefined)).value.isPaused).toBe(true);
  sandbox.write(engine.store.config.file, '{}');
  await turn('mended');
  expect(logged(engine)).toMatchObject([{ command: 'echo mended' }]);
});

test.each([
  ['a final slash', ({ project }) => `${project}/`],
  ['a tilde', ({ project, home }) => project.replace(home, '~')],
])('a project that is written with %s is left out', async (_, spelling) => {
  const { sandbox, turn } = setUp();
  expect(spelling(sandbox)).not.toBe(sandbox.project);
  sandbox.configure({ log: { excludedProjects: [spelling(sandbox)] } });
  await turn('private');
  expect(filesHolding(sandbox, 'private')).toEqual([]);
});

/** Calls that the guard denied, that it asked about, and that only the client asked about. None is run. */
async function stoppedCalls() {
  const parts = setUp();
  for (const word of ['doomed', 'spared']) {
    const call = (id, command, options?) => callEvents(parts.sandbox, `${word[0]}-${id}`, command, options);
    const [denied, asked] = [call(1, `rm -rf / ${word}`), call(2, `git push --force origin ${word}`)];
    const mcp = call(3, '', { tool: 'mcp__web__get', input: { url: `https://example.com/${word}` } });
    const rewritten = call(4, `true ${word} again`).request;
    await parts.send(
      denied.pre,
      asked.pre,
      asked.request,
      mcp.pre,
      mcp.request,
      call(4, `true ${word}`).pre,
      rewritten,
    );
  }
  const quotes = (word) =>
    ['SELECT 1 FROM notices WHERE instr(body, ?)', 'SELECT 1 FROM guard_hits WHERE instr(matched, ?)'].map(
      (sql) => parts.engine.store.db.all(sql, word).length,
    );
  expect([quotes('doomed'), quotes('spared')]).toEqual(Array(2).fill([4, 2]));
  return { ...parts, quotes };
}

test('deleted entries are no longer quoted by the Inbox or the guard', async () => {
  const { sandbox, engine, quotes } = await stoppedCalls();
  expect(await callEngine(engine, 'log.delete', { entries: { query: 'doomed' } })).toEqual({ value: 4 });
  expect(filesHolding(sandbox, 'doomed')).toEqual([]);
  expect(quotes('spared')).toEqual([4, 2]);
});

test('nor are expired ones', async () => {
  const { engine, quotes } = await stoppedCalls();
  while (upkeepStep(engine.store.db, -1));
  expect([quotes('doomed'), quotes('spared')]).toEqual(Array(2).fill([0, 0]));
});
