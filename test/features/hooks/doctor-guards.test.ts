import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EVENT_FIELDS, TOOL_FIELDS } from '../../../src/agents/claude/payload-fields';
import { diagnose } from '../../../src/features/hooks/doctor';
import { checkFile } from '../../../src/features/hooks/doctor/check-file';
import { JSON_READERS } from '../../../src/features/hooks/doctor/finding';
import { fixAll } from '../../../src/features/hooks/doctor/fixes';
import { scriptsAround } from '../../../src/features/hooks/doctor/script-files';
import { hooksInText } from '../../../src/features/hooks/hook-list';
import { FAULTY_SCRIPTS, MENDABLE_GUARDS, SOUND_SCRIPTS } from '../../support/broken-guards';
import { createSandbox, ROOT } from '../../support/sandbox';
import { command, group, PROJECT_FILE, pretty, withHook } from '../../support/settings';

const HERE = { scope: 'project', hasPlainSh: true };
const rulesOf = (text) => diagnose(text, HERE).findings.map(({ rule }) => rule);
const guard = (text, matcher = 'Bash') => pretty(withHook('PreToolUse', command(text), matcher));
const RUNNERS = { sh: 'bash', py: 'python', js: 'bun' };

test.each(MENDABLE_GUARDS)('%s is found and mended in %s', (rule, text) => {
  expect(rulesOf(guard(text))).toEqual([rule]);
  expect(rulesOf(fixAll(guard(text), HERE).text)).toEqual([]);
});

test.each([
  ['echo "$1" | grep -q rm && exit 2', ['no-arguments']],
  [`bash -c 'lint "$1"'`, ['no-arguments']],
  [`sh -c 'lint "$1"' _ a.txt`, []],
  [`jq -r .tool_input.command | xargs -I{} sh -c 'lint "$1"' _ {}`, []],
  [`python3 -c "import json,sys; print(json.load(sys.stdin)['command'])"`, ['payload-field']],
  [`cat a.json | python3 -c "import json,sys; print(json.load(sys.stdin)['command'])"`, []],
  [`jq -r '"\\(.tool_input.command) a.b - \\(.tool_input.description // "No.ne")"' >> log`, []],
])('%s gives %j', (text, rules) => expect(rulesOf(guard(text))).toEqual(rules));

test.each([...FAULTY_SCRIPTS, ...SOUND_SCRIPTS.map((script) => [undefined, ...script])])(
  '%s in a .%s script: %j',
  async (rule, kind, text) => {
    const sandbox = createSandbox();
    sandbox.write(`guard.${kind}`, text);
    const source = { path: join(sandbox.project, PROJECT_FILE), scope: 'project', project: sandbox.project };
    const settings = guard(`${RUNNERS[kind]} "$CLAUDE_PROJECT_DIR/guard.${kind}"`);
    const findings = await checkFile(source, settings, scriptsAround(source, sandbox.home));
    expect(findings.map((finding) => finding.rule)).toEqual(rule ? [rule] : []);
  },
);

test('every field that the client was seen to send is known', () => {
  const folder = join(ROOT, 'test/fixtures/payloads');
  for (const name of readdirSync(folder)) {
    const payload = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    expect(EVENT_FIELDS.get(payload.hook_event_name), name).toEqual(expect.arrayContaining(Object.keys(payload)));
    const fields = TOOL_FIELDS.get(payload.tool_name);
    if (fields) expect(fields, name).toEqual(expect.arrayContaining(Object.keys(payload.tool_input)));
  }
});

test.each(JSON_READERS)('a hook that was rewritten for %s gets any file name whole', (jsonReader) => {
  const { text } = fixAll(guard('printf "[%s]" $CLAUDE_FILE_PATH', 'Edit'), { ...HERE, jsonReader });
  const [{ handler }] = hooksInText(text);
  expect(handler.command).toContain(jsonReader);
  const piece = fc.constantFrom('a', ' ', '文', '$(echo b)', '"', "'", '*', '\\n', '%s');
  const { env } = createSandbox();
  fc.assert(
    fc.property(fc.array(piece, { minLength: 3 }), (pieces) => {
      const file_path = `/${pieces.join('')}`;
      const input = JSON.stringify({ tool_input: { file_path } });
      expect(execFileSync('/bin/sh', ['-c', handler.command], { input, env, encoding: 'utf8' })).toBe(`[${file_path}]`);
    }),
    { numRuns: 5 },
  );
});

test('with no program that reads JSON there is no rewrite, and "Fix all" never makes exit 1 block', () => {
  const text = guard('lint "$CLAUDE_FILE_PATH" || exit 1', 'Edit');
  expect(fixAll(text, { ...HERE, jsonReader: null }).text).toBe(text);
  expect(rulesOf(fixAll(text, HERE).text)).toEqual(['exit-code']);
});

const faulty = command('lint $file', { timeout: '5' });
test.each([
  [{ hooks: { PreToolUse: [{ matcher: 'edit', ...faulty }] } }, 'flat-shape'],
  [{ hooks: { pre_tool_use: [group(faulty, 'edit')] } }, 'event-case'],
  [{ PreToolUse: [group(faulty, 'edit')] }, 'event-outside-hooks'],
  [{ hooks: { PreToolUse: { matcher: 'edit', hooks: faulty } } }, 'field-type'],
])('%j: %s hides no other fault', (settings, rule) => {
  expect(rulesOf(pretty(settings))).toEqual([rule, 'matcher-case', 'unset-variable', 'field-type']);
  expect(rulesOf(fixAll(pretty(settings), HERE).text)).toEqual([]);
});

test('the command lists what --fix would refuse over, groups repeats, and gives a script its variable', async () => {
  const sandbox = createSandbox();
  const flat = { type: 'command', command: ['npm test', 'npm run lint'] };
  sandbox.write(PROJECT_FILE, pretty({ hooks: { PreToolUse: [flat] } }));
  expect((await sandbox.cli(['doctor'])).stdout).toMatch(/\[flat-shape\].*"command" must be.*\[field-type\]/s);

  sandbox.write('a.js', 'console.log(process.env.CLAUDE_FILE_PATH);\n');
  const many = Array.from({ length: 50 }, (_, n) => command(`ls $CLAUDE_PROJECT_DIR/${n}`));
  const handlers = [command('node "$CLAUDE_PROJECT_DIR/a.js"'), command('lint || exit 1'), ...many];
  sandbox.write(PROJECT_FILE, pretty(withHook('PreToolUse', handlers, 'Edit')));
  const { stdout } = await sandbox.cli(['doctor']);
  expect(stdout.match(/unquoted-path/g)).toHaveLength(1);
  expect(stdout).toMatch(/only by its button.*and 49 more.*--fix mends 51/s);
  expect(JSON.parse((await sandbox.cli(['doctor', '--fix', '--json'])).stdout)).toMatchObject([
    { rule: 'exit-code', optionalFix: 'Block with exit 2' },
  ]);
  const [{ handler }] = hooksInText(sandbox.read(PROJECT_FILE));
  const options = { input: '{"tool_input": {"file_path": "/a b"}}', env: { CLAUDE_PROJECT_DIR: sandbox.project } };
  expect((await sandbox.start('/bin/sh', ['-c', handler.command], options).done).stdout).toBe('/a b\n');
});
