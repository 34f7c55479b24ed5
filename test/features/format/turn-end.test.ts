import { expect, test } from 'vitest';
import { MAX_FILES_PER_TURN } from '../../../src/features/format/formatting';
import { contextOf, directSession, git, runIn, switchOn } from '../../support/projects';
import { createSandbox } from '../../support/sandbox';

async function turn(command = 'tr a-z A-Z', prepare = (_sandbox) => {}) {
  const sandbox = createSandbox();
  prepare(sandbox);
  switchOn(sandbox, {
    format: { timing: 'turn', commands: [{ glob: '*.txt', command, filter: true }] },
    backups: true,
  });
  const session = directSession(sandbox, { engine: sandbox.engine('serve') });
  await session.start();
  await session.send('UserPromptSubmit', { prompt: 'go' });
  const bash = async (line) => {
    const call = { tool_name: 'Bash', tool_input: { command: line }, tool_use_id: line };
    await session.send('PreToolUse', call);
    runIn(sandbox, 'bash', ['-c', line]);
    await session.send('PostToolUse', call);
  };
  return { sandbox, session, bash };
}

test('edits and what Bash changed are formatted when the turn ends, and only then', async () => {
  const { sandbox, session, bash } = await turn(undefined, (sandbox) => sandbox.write('untouched.txt', 'old'));
  await session.edit('edited.txt', 'one');
  await bash('printf two > made.txt; printf x > gone.txt');
  await bash('rm gone.txt');
  expect(['edited.txt', 'made.txt'].map(sandbox.read)).toEqual(['one', 'two']);

  expect(await session.send('Stop')).toBeNull();

  expect(['edited.txt', 'made.txt', 'untouched.txt'].map(sandbox.read)).toEqual(['ONE', 'TWO', 'old']);
  sandbox.write('edited.txt', 'by hand');
  await session.send('UserPromptSubmit', { prompt: 'more', prompt_id: 'prompt-2' });
  await session.send('Stop', { prompt_id: 'prompt-2' });
  expect(sandbox.read('edited.txt')).toBe('by hand');
});

test("files that a checkout brought are not Claude's work", async () => {
  const { sandbox, session, bash } = await turn(undefined, (sandbox) => {
    git(sandbox, 'init', '-qb', 'main');
    git(sandbox, 'commit', '-qm', 'empty', '--allow-empty');
    git(sandbox, 'checkout', '-qb', 'theirs');
    sandbox.write('theirs.txt', 'theirs');
    git(sandbox, 'add', '.');
    git(sandbox, 'commit', '-qm', 'theirs');
    git(sandbox, 'checkout', '-q', 'main');
  });
  await bash('git checkout -q theirs; printf mine > mine.txt');
  await session.send('Stop');
  expect(['theirs.txt', 'mine.txt'].map(sandbox.read)).toEqual(['theirs', 'MINE']);
});

test("a background subagent's files wait until it is done", async () => {
  const { sandbox, session } = await turn();
  await session.edit('main.txt', 'main');
  const input = { file_path: sandbox.write('agent.txt', 'agent') };
  await session.send('PostToolUse', { tool_name: 'Write', tool_input: input, agent_id: 'helper' });

  await session.send('Stop', { background_tasks: [{ id: 'helper', status: 'running' }] });
  expect(['main.txt', 'agent.txt'].map(sandbox.read)).toEqual(['MAIN', 'agent']);
  await session.send('Stop', { background_tasks: [] });
  expect(sandbox.read('agent.txt')).toBe('AGENT');
});

test('a syntax error makes Claude carry on once, not for ever', async () => {
  const { session, bash } = await turn('echo "a.txt:1:2: unexpected end" >&2; exit 1');
  await bash('printf "(" > a.txt');
  expect(contextOf(await session.send('Stop'))).toContain('a.txt:1:2: unexpected end');
  expect(await session.send('Stop')).toBeNull();
  await session.edit('b.txt', '(');
  expect(await session.send('Stop', { stop_hook_active: true })).toBeNull();
});

test('past the limit of files, the person is told how many were left, and images do not count', async () => {
  const { session, bash } = await turn();
  // gofmt is not on this PATH, so the files are taken without the cost of a process for each.
  await bash(`touch {1..${MAX_FILES_PER_TURN + 2}}.go {1..9}.png`);

  expect((await session.send('Stop')).systemMessage).toContain('left 2 changed files unformatted');
  expect(session.runs()).toHaveLength(MAX_FILES_PER_TURN);
});

test("ESLint's files are split over calls that fit a command line on Windows", async () => {
  const sandbox = createSandbox();
  const eslint = `const files = process.argv.slice(4);
    require('fs').appendFileSync('lengths', process.argv.join('" "').length + ' ');
    console.log(JSON.stringify(files.map((filePath) => ({ filePath, output: 'fixed' }))));`;
  sandbox.write('eslint.config.js', '');
  sandbox.write('node_modules/eslint/package.json', '{}');
  sandbox.write('node_modules/eslint/bin/eslint.js', eslint);
  switchOn(sandbox, { format: { timing: 'turn', lintFixes: true } });
  const session = directSession(sandbox);
  const paths = Array.from({ length: 50 }, (_, index) => `${`${'a'.repeat(200)}/`.repeat(4)}${index}.js`);
  for (const path of paths) await session.edit(path, 'let a');
  await session.send('Stop');

  expect(paths.map(sandbox.read)).toEqual(paths.map(() => 'fixed'));
  const lengths = sandbox.read('lengths').trim().split(' ');
  expect(lengths.map((length) => length < 32_767)).toEqual([true, true]);
});
