import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../../src/agents/claude';
import { readToolCall } from '../../src/agents/claude/tools';
import { addNotice, listNotices } from '../../src/core/notice-history';
import { backupsSection } from '../../src/features/backups/settings';
import { sideOnDisk } from '../../src/features/backups/sides';
import { listHits, recordHits } from '../../src/features/guard/hits';
import { readContent } from '../../src/features/requests/content';
import { verbatim } from '../../src/lib/text/localized';
import { readConfigText, surveyProject } from '../../src/store/project-files';
import { createWorld } from '../support/guard-world';
import { deliver, payloadOf } from '../support/hooks';
import { callEvents, logged } from '../support/log';
import { directSession, switchOn } from '../support/projects';
import { createSandbox } from '../support/sandbox';
import { apiOf } from '../support/settings';

const MB = 2 ** 20;
const textOf = (length) => 'first\n'.padEnd(length, 'word ');
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test.each([
  [2 * MB, 'file', 'file'],
  [2 * MB + 1, 'excerpt', 'unseen'],
])('a popup over a file of %i bytes shows an Edit as %s and a Write as %s', async (size, edit, write) => {
  const file_path = createSandbox().write('a.txt', textOf(size));
  const basisOf = async (name, input) => {
    const call = readToolCall({ tool_name: name, tool_input: { file_path, ...input } });
    return (await readContent({ agent: claude, call })).basis;
  };
  expect(await basisOf('Edit', { old_string: 'first', new_string: 'second' })).toBe(edit);
  expect(await basisOf('Write', { content: 'second' })).toBe(write);
});

test('an Inbox entry, a stored prompt and logged MCP input are cut at 4,000 characters', async () => {
  const sandbox = createSandbox();
  sandbox.configure({ backups: { enabled: false } });
  const engine = sandbox.engine();
  const { db } = engine.store;
  const text = 'word '.repeat(20_000);
  addNotice(db, { key: 'long', kind: 'info', title: verbatim('Long'), body: text });
  await deliver(engine, payloadOf(sandbox, 'UserPromptSubmit', { prompt: text, prompt_id: 'one' }));
  await deliver(engine, callEvents(sandbox, 'call', '', { tool: 'mcp__notes__add', input: { text } }).pre);

  const stored = [
    listNotices(db, { limit: 9 }).at(-1).body,
    db.get('SELECT text FROM prompts').text,
    logged(engine)[0].command,
  ];
  expect(stored.map((each) => [each.length, each.at(-1)])).toEqual(times(3, () => [4_000, '…']));
});

test("a backup's diff has text up to 2 MB, and then only a size", () => {
  const sandbox = createSandbox();
  expect(sideOnDisk(sandbox.write('a.txt', textOf(2 * MB))).kind).toBe('text');
  expect(sideOnDisk(sandbox.write('a.txt', textOf(2 * MB + 1)))).toMatchObject({ kind: 'large', size: 2 * MB + 1 });
});

test('the largest file to back up can be set to 1,024 MB and no higher', () => {
  const isTaken = (size) => backupsSection.shape.maxFileMb.safeParse(size).success;
  expect([1_024, 1_025].map(isTaken)).toEqual([true, false]);
});

test('the thousand-and-first exception is refused', async () => {
  const exception = (index) => ({ rule: 'command:npm', pattern: `npm run job${index}` });
  const { engine } = createWorld({ rules: [{ kind: 'command', pattern: 'npm' }], exceptions: times(999, exception) });
  const api = apiOf(engine);
  await api('guard.addException', exception(999));
  await expect(api('guard.addException', exception(1_000))).rejects.toThrow(/1000/);
  expect((await api('guard.overview', {})).exceptions).toHaveLength(1_000);
});

test('the guard keeps its newest 5,000 stops', () => {
  const { db } = createSandbox().engine().store;
  const common = { rule: 'wipe', decision: 'deny', project: '/app', repository: '/app', sessionId: 's', call: 'c' };
  const hit = (at) => ({ ...common, at, matched: 'rm', subject: 'rm', path: null, callText: 'rm', fingerprint: null });
  recordHits(db, 'delivery', times(5_001, hit));
  const kept = listHits(db, { limit: 10_000 });
  expect([kept.length, kept.at(-1).at, kept[0].at]).toEqual([5_000, 1, 5_000]);
});

test('a formatter that prints more than 64 MB is stopped and reported once, and the file stays', async () => {
  const sandbox = createSandbox();
  const commands = [{ glob: '*.txt', command: `head -c ${64 * MB + 1} /dev/zero`, filter: true }];
  switchOn(sandbox, { format: { commands, timeoutSeconds: 40 } });
  const session = directSession(sandbox);
  for (const name of ['a.txt', 'b.txt']) await session.edit(name, 'mine');
  expect(session.notices('problem')).toMatchObject([{ body: expect.stringContaining('more than 64 MB') }]);
  expect(['a.txt', 'b.txt'].map(sandbox.read)).toEqual(['mine', 'mine']);
});

test('detection goes 3 folders deep, and through 1,000 folders', async () => {
  const { project, home } = createSandbox();
  const surveyed = async () => (await surveyProject(project, home)).map(({ folder }) => relative(project, folder));
  mkdirSync(join(project, 'a/b/c/d'), { recursive: true });
  expect(await surveyed()).toEqual(['', 'a', join('a/b'), join('a/b/c')]);
  times(1_000, (index) => mkdirSync(join(project, `package-${index}`)));
  expect(await surveyed()).toHaveLength(1_000);
});

test.each([
  [98, 1],
  [99, 0],
])("behind %i other folders, a sub-project gives %i offers at a session's start", async (others, offers) => {
  const sandbox = createSandbox();
  switchOn(sandbox, {});
  times(others - 1, (index) => mkdirSync(join(sandbox.project, `empty-${index}`)));
  sandbox.write('services/api/.envrc', '');
  const session = directSession(sandbox);
  await session.start();
  expect(session.notices('offer')).toHaveLength(offers);
});

test("a tool's configuration file is read up to 1 MB", () => {
  const sandbox = createSandbox();
  const lengthRead = (size) => readConfigText(sandbox.write('pyproject.toml', textOf(size))).length;
  expect([MB, MB + 1].map(lengthRead)).toEqual([MB, 0]);
});
