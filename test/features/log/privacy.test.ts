import { symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { callEngine } from '../../../src/core/api/engine-api';
import { isSameFolder } from '../../../src/features/log/recording';
import { runUpkeep } from '../../../src/features/log/work';
import { WITH_SECRETS } from '../../lib/text/secret-families';
import { deliver, payloadOf } from '../../support/hooks';
import { callEvents, filesHolding, logged } from '../../support/log';
import { withSecrets } from '../../support/made-up-secrets';
import { createSandbox } from '../../support/sandbox';

function linkTo(target, link) {
  symlinkSync(target, link);
  return link;
}

function setUp() {
  const sandbox = createSandbox();
  // Otherwise the hook of a guard's ask waits for its answer.
  sandbox.configure({ guard: { denyAfterSeconds: 0 } });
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
  ['a link to it', ({ project, home }) => linkTo(project, join(home, 'link'))],
  ['a link above it', ({ project, root }) => join(linkTo(dirname(project), join(root, 'link')), basename(project))],
  ['one of its folders', ({ write }) => write('.git/HEAD', '') && dirname(write('src/a.ts', ''))],
])('a project that is written with %s is left out', async (_, spelling) => {
  const { sandbox, engine, turn } = setUp();
  const folder = spelling(sandbox);
  expect(folder).not.toBe(sandbox.project);
  sandbox.configure({ log: { excludedProjects: [folder] } });
  await turn('confidential');
  expect(filesHolding(sandbox, 'confidential')).toEqual([]);
  // This is what the project's switch shows.
  expect((await callEngine(engine, 'log.status', undefined)).value.excludedProjects).toEqual([sandbox.project]);
});

test('a folder is known under a name that only the disk can equate', () => {
  const { project, home } = createSandbox();
  const others = [linkTo(project, join(home, 'link')), home, join(home, 'gone')];
  expect(others.map((other) => isSameFolder(project, other))).toEqual([true, false, false]);
  expect(isSameFolder(join(home, 'gone'), join(home, 'gone too'))).toBe(false);
});

test('a folder that is gone leaves out no project around it', async () => {
  const { sandbox, engine, turn } = setUp();
  sandbox.write('.git/HEAD', '');
  sandbox.configure({ log: { excludedProjects: [join(sandbox.project, 'gone')] } });
  await turn('kept');
  expect(logged(engine)).toHaveLength(1);
});

// The guard gets these as text. None is run.
test.each(Object.entries(WITH_SECRETS))('no secret of the family %s reaches the data folder', async (_, samples) => {
  const { sandbox, engine, send } = setUp();
  sandbox.configure({ guard: { denyAfterSeconds: 0 } });
  const leaks = [];
  for (const [index, sample] of samples.entries()) {
    const parts = [sample].flat().map(withSecrets);
    const [text, stdout = text] = parts.map((part) => part.text);
    // Run as a command, markup and arrows would make a file of that name, which Backups must know exactly.
    const command = /[=\w-]>/.test(text) ? `cat <<'END'\n${text}\nEND` : text;
    const shell = callEvents(sandbox, `shell-${index}`, `git push --force origin main\n${command}`);
    const mcp = callEvents(sandbox, `mcp-${index}`, '', {
      tool: 'mcp__a__b',
      input: { text, rest: '.'.repeat(9_000) },
    });
    await send(payloadOf(sandbox, 'UserPromptSubmit', { prompt: text, prompt_id: `prompt-${index}` }));
    await send(shell.pre, shell.request, shell.post({ stdout }), mcp.pre, mcp.request, mcp.failure(text));
    await send(payloadOf(sandbox, 'Stop', { last_assistant_message: text }));
    const secrets = parts.flatMap((part) => part.secrets);
    for (const table of [
      'log_entries',
      'log_outputs',
      'prompts',
      'notices',
      'guard_hits',
      'permission_requests',
      'permission_causes',
    ]) {
      const row = JSON.stringify(engine.store.db.all(`SELECT * FROM ${table} ORDER BY rowid DESC LIMIT 4`));
      if (secrets.some((secret) => row.includes(secret))) leaks.push(`${table}: ${sample}`);
    }
  }
  expect(leaks).toEqual([]);
  expect(logged(engine)).toHaveLength(2 * samples.length);
  const files = withSecrets('§‽¶¤∪').secrets.flatMap((secret) => filesHolding(sandbox, secret));
  expect(files).toEqual([]);
});

/** Calls that the guard denied, that it asked about, and that only the client asked about. None is run. */
async function stoppedCalls() {
  const parts = setUp();
  parts.sandbox.configure({ guard: { denyAfterSeconds: 0 } });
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
  engine.store.db.exec(
    'UPDATE log_entries SET id = id / 2; DELETE FROM log_unindexed; INSERT INTO log_unindexed SELECT id FROM log_entries',
  );
  await runUpkeep(engine);
  expect([quotes('doomed'), quotes('spared')]).toEqual(Array(2).fill([0, 0]));
});
