import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RECIPES } from '../../src/features/hooks/recipes';
import { initialValues, pathWord } from '../../src/features/hooks/recipes/recipe';
import { createSandbox } from '../support/sandbox';

const JQ = execFileSync('which', ['jq'], { encoding: 'utf8' }).trim();

/** Runs a recipe in bash, with a jq that ends its lines as Windows' jq.exe does. */
function asInGitBash(id, values = {}) {
  const sandbox = createSandbox();
  const recipe = RECIPES.find((candidate) => candidate.id === id);
  const [{ handler }] = recipe.hooks({ ...initialValues(recipe), ...values });
  const program = (name, script) => sandbox.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  program('jq', `${JQ} "$@" | sed -z 's/\\n/\\r\\n/g'`);
  const env = {
    PATH: `${join(sandbox.home, 'bin')}:${sandbox.env.PATH}`,
    CLAUDE_PROJECT_DIR: sandbox.project,
    CLAUDE_ENV_FILE: join(sandbox.project, 'env.sh'),
  };
  const run = (payload = {}) =>
    sandbox.start('bash', ['-c', handler.command], { input: JSON.stringify(payload), env }).done;
  return { sandbox, program, run };
}

test('protect-files knows Windows paths, and a name in another case, which is the same file there and on macOS', async () => {
  const { run } = asInGitBash('protect-files', { files: '.env, .git, Makefile, C:/app/keys/*' });
  const exitOn = async (file_path) => (await run({ tool_input: { file_path } })).code;
  const guarded = ['C:\\app\\.env', 'C:\\app\\.git\\config', '/app/.ENV', '/app/makefile', 'C:\\app\\keys\\a'];
  expect(await Promise.all(guarded.map(exitOn))).toEqual(guarded.map(() => 2));
  expect(await Promise.all(['C:\\app\\a.env', '/app/a\\.env'].map(exitOn))).toEqual([0, 0]);
});

test('the formatter gets a path that Git Bash knows', async () => {
  const { run } = asInGitBash('format', { command: 'echo' });
  expect((await run({ tool_input: { file_path: 'C:\\my app\\a.ts' } })).stdout).toBe('/C/my app/a.ts\n');
});

test('failing tests stop a Stop', async () =>
  expect((await asInGitBash('test-before-stop', { command: 'false' }).run({ stop_hook_active: false })).code).toBe(2));

test('a transcript is saved under its own name', async () => {
  const { sandbox, run } = asInGitBash('save-transcript');
  // Drive "/" becomes ///, which is this system's root.
  await run({ transcript_path: `/:${sandbox.write('talk.jsonl', '{}').replaceAll('/', '\\')}` });
  expect(readdirSync(join(sandbox.claude, 'transcripts'))).toEqual([expect.stringMatching(/^[\d-]+talk\.jsonl$/)]);
});

test('a venv is found under Scripts', async () => {
  const { sandbox, run } = asInGitBash('python-venv');
  const activate = sandbox.write('.venv/Scripts/activate', '');
  await run();
  expect(sandbox.read('env.sh')).toBe(`. ${activate}\n`);
});

test.each([
  ['D:\\my logs\\a.log', '"D:/my logs/a.log"'],
  ['~\\logs', '"$HOME/logs"'],
  ['~', '"$HOME"'],
  ['.claude\\logs', '"$CLAUDE_PROJECT_DIR/.claude/logs"'],
])('the path %s becomes %s', (path, word) => expect(pathWord(path)).toBe(word));
