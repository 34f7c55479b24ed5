import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diagnose, MAX_SETTINGS_LENGTH, skipReasons } from '../../../src/features/hooks/doctor';
import { hasSafeFix } from '../../../src/features/hooks/doctor/finding';
import { applyFix, fixAll } from '../../../src/features/hooks/doctor/fixes';
import { RECIPES } from '../../../src/features/hooks/recipes';
import { initialValues } from '../../../src/features/hooks/recipes/recipe';
import { BORDER_CASES } from '../../support/doctor-cases';
import { command, group, manyHooks, pretty, withHook } from '../../support/settings';

const HERE = { scope: 'project', hasPlainSh: true };
const findings = (settings, surroundings = HERE) =>
  diagnose(typeof settings === 'string' ? settings : pretty(settings), surroundings).findings;
const brief = (...input) =>
  findings(...input)
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join(', ');
const pre = (text, more = {}) => withHook('PreToolUse', command(text, more));
const matching = (matcher, more = {}) => withHook('PreToolUse', command('true', more), matcher);
const one = [group(command())];

/** The file, what the doctor finds, and the file after its fix, where it has one. */
const CASES = [
  [{ hooks: { pretooluse: one } }, 'error event-case', { hooks: { PreToolUse: one } }],
  [{ hooks: { Stop: one, stop: one } }, 'error event-case', { hooks: { Stop: [...one, ...one] } }],
  [{ hooks: { preBash: [{ command: 'x' }] } }, 'error unknown-event'],
  [{ hooks: { FutureEvent: one } }, 'warning unknown-event'],
  [{ Stop: one }, 'error event-outside-hooks', { hooks: { Stop: one } }],
  [{ hooks: {}, PreToolUse: one }, 'fatal event-outside-hooks', { hooks: { PreToolUse: one } }],
  [{ disabledHooks: { PreToolUse: one } }, 'fatal parked-hooks'],
  [{ hooks: { PreToolUse: [{ matcher: 'Bash', command: 'true' }] } }, 'fatal flat-shape', matching('Bash')],
  [{ hooks: { Stop: [command()] } }, 'error flat-shape', { hooks: { Stop: one } }],
  [{ hooks: { Stop: one[0] } }, 'error field-type', { hooks: { Stop: one } }],
  [pre('true', { timeout: '5' }), 'fatal field-type', pre('true', { timeout: 5 })],
  [pre('true', { timeout: 0 }), 'fatal field-type'],
  [matching(['Edit', 'Write']), 'fatal field-type', matching('Edit|Write')],
  [withHook('Stop', { command: 'true' }), 'error handler-type', { hooks: { Stop: one } }],
  [withHook('Stop', { type: 'prompt' }), 'error missing-field'],
  [{ cleanupPeriodDays: '30' }, 'fatal setting-type', { cleanupPeriodDays: 30 }],
  [withHook('SessionStart', { type: 'http', url: 'http://127.0.0.1/' }), 'error type-not-run'],
  [withHook('PermissionRequest', { type: 'agent', prompt: 'x' }), 'error type-not-run'],
  [matching('bash'), 'error matcher-case', matching('Bash')],
  [matching('Edit|write'), 'warning matcher-case', matching('Edit|Write')],
  [matching('^(edit|write)$'), 'warning matcher-case', matching('^(Edit|Write)$')],
  [matching('Edit Write'), 'error matcher-separator', matching('Edit|Write')],
  [matching('Bash(git *)'), 'error matcher-permission-syntax', matching('Bash', { if: 'Bash(git *)' })],
  [matching('Bash(git *)|Bash(gh *)'), 'error matcher-permission-syntax'],
  [matching('Edit(*.ts)'), 'error matcher-permission-syntax', matching('Edit', { if: 'Edit(*.ts)' })],
  [matching('tool == "Edit" || tool == "Write"'), 'error matcher-expression', matching('Edit|Write')],
  [matching('tool == "Bash" && tool_input.command matches "x"'), 'error matcher-expression'],
  [matching('*.ts'), 'error matcher-invalid-regex'],
  [matching('mcp__github'), 'error matcher-mcp-server', matching('mcp__github__.*')],
  [matching('Edit|mcp__a-b'), 'warning matcher-mcp-server', matching('^(Edit|mcp__a-b__.*)$')],
  [matching('Edit.*|'), 'warning matcher-everything'],
  [matching('(((.*)*)*)*!'), 'warning matcher-slow'],
  [matching('MultiEdit'), 'warning matcher-no-match'],
  [matching(' '), 'error matcher-no-match'],
  [withHook('Stop', command(), 'Bash'), 'warning matcher-ignored'],
  [
    withHook('SessionStart', command(), 'Startup'),
    'error matcher-case',
    withHook('SessionStart', command(), 'startup'),
  ],
  [withHook('Stop', command('true', { if: 'Bash(git *)' })), 'error dead-if'],
  ...['Edit|Write', 'Bash(git *', 'Bash(a *)|Bash(b *)', 'mcp__x', 'Edit(*.{ts,js})'].map((rule) => [
    pre('true', { if: rule }),
    'error dead-if',
  ]),
  [matching('Edit', { if: 'Write(*.ts)' }), 'error dead-if'],
  [pre('true', { if: 'bash(ls *)' }), 'error dead-if', pre('true', { if: 'Bash(ls *)' })],
  [pre('true', { timeout: 30_000 }), 'warning timeout-in-ms', pre('true', { timeout: 30 })],
  [pre('lint $file'), 'error unset-variable', pre(`file=$(jq -rc '.tool_input.file_path // empty'); lint "$file"`)],
  [pre('npx', { command: ['npx', 'a b'] }), 'fatal field-type', pre("npx 'a b'")],
  [pre('npx', { command: ['npm test', 'npm run lint'] }), 'fatal field-type'],
  [pre('jq -r .command | grep rm'), 'error payload-field', pre('jq -r .tool_input.command | grep rm')],
  [withHook('Stop', command('lint "$CLAUDE_FILE_PATH"')), 'error unset-variable'],
  ...['bash -c "lint $CLAUDE_FILE_PATH"', 'echo A=1 >> "$CLAUDE_ENV_FILE"', 'cat "$CLAUDE_PLUGIN_ROOT/a"'].map(
    (text) => [pre(text), 'error unset-variable'],
  ),
  [pre('lint "${CLAUDE_FILE_PATH:-.}"'), 'warning unset-variable'],
  ...[
    ['echo Blocked >&2; exit ?', 'error'],
    ['lint || exit ?', 'warning'],
    ['lint || exit ? # blocked, exit 1', 'warning'],
    ['command -v jq || exit 1; echo blocked; exit ?', 'warning'],
    ['(test -f a || exit ?) || echo "not blocked"', 'warning'],
    ['echo "#1 is blocked"; exit ? # not exit 2', 'error'],
    [`node -e "console.error('BLOCKED'); process.exit(?)"`, 'error'],
  ].map(([text, severity]) => [pre(text.replace('?', '1')), `${severity} exit-code`, pre(text.replace('?', '2'))]),
  [
    pre(`echo '{"decision": "block"}'`, { async: true }),
    'error async-cannot-block',
    pre(`echo '{"decision": "block"}'`),
  ],
  [pre('f=$CLAUDE_FILE_PATH; [ -n "$f" ] || f=$(jq -r .cwd); lint "$f"'), 'warning unset-variable'],
  [pre('npm run lint', { args: [] }), 'error exec-form-spaces'],
  [pre('node C:\\hooks\\a.js'), 'warning backslash-path', pre('node C:/hooks/a.js')],
  [pre('node "%CLAUDE_PROJECT_DIR%/a.js"'), 'error unset-variable'],
  [
    pre('& "$CLAUDE_PROJECT_DIR/a.ps1"', { shell: 'powershell' }),
    'error unset-variable',
    pre('& "$env:CLAUDE_PROJECT_DIR/a.ps1"', { shell: 'powershell' }),
  ],
  [withHook('PermissionRequest', command('exit 2')), 'warning exit-code'],
  [pre('exit 2', { async: true }), 'error async-cannot-block', pre('exit 2')],
  [pre("[[ -f 'a' ]]"), 'error bash-syntax', pre("bash -c '[[ -f '\\''a'\\'' ]]'")],
  ...[
    'source a',
    'cat <<< a',
    'diff <(a) b',
    'a=(1)',
    '[ a == b ]',
    'set -euo pipefail',
    'function f { :; }',
    'echo "${HOME/a/b}"',
  ].map((text) => [pre(text), 'error bash-syntax', pre(`bash -c '${text}'`)]),
  [pre('echo "a'), 'error shell-syntax'],
  [pre('if true; then echo'), 'error shell-syntax'],
  [
    pre('$CLAUDE_PROJECT_DIR/a.sh $(ls ${CLAUDE_PROJECT_DIR})'),
    'warning unquoted-path',
    pre('"$CLAUDE_PROJECT_DIR"/a.sh $(ls "${CLAUDE_PROJECT_DIR}")'),
  ],
  [pre('python3 ./hooks/a.py -v'), 'warning relative-path', pre('python3 "$CLAUDE_PROJECT_DIR"/hooks/a.py -v')],
  [pre('node "~/a.js"'), 'error quoted-tilde', pre('node "$HOME/a.js"')],
  [pre('node', { args: ['~/a.js'] }), 'error exec-form-expansion'],
  [withHook('Stop', command('npm test || exit 2')), 'warning stop-loop'],
  [withHook('SubagentStop', { type: 'prompt', prompt: 'Done?' }), 'info stop-loop'],
  [{ disableAllHooks: true }, 'warning all-hooks-disabled'],
  [pre('true', { enabled: false }), 'warning ignored-field'],
  [pre('true', { id: 1 }), 'info unknown-field'],
  [pre(' '), 'error empty-field'],
  [withHook('Stop', { type: 'http', url: 'localhost:3000' }), 'error http-url'],
  [withHook('Stop', { type: 'http', url: 'http://127.0.0.1/', headers: { A: '$TOKEN' } }), 'warning header-variable'],
];

test.each(CASES)('%j: %s', (settings, expected, mended) => {
  expect(brief(settings)).toBe(expected);
  const [{ fix }] = findings(settings);
  expect(fix && JSON.parse(applyFix(pretty(settings), fix))).toEqual(mended);
  if (mended) expect(brief(mended)).toBe('');
});

test.each([
  ...[
    '',
    '*',
    '.*',
    'Edit|MultiEdit|Write',
    'Edit, Write',
    'Task',
    'Artifact',
    'Notebook.*',
    'mcp__x__.*',
    'mcp__x__ping',
    '^(?!Read$)',
    'Bash(Output)?',
    'Web(Fetch|Search)',
  ].map((matcher) => matching(matcher)),
  ...[
    'file=$(jq -r .tool_input.file_path); lint "$file"',
    'jq -r .tool_input.file_path | { read -r file; lint "$file"; }',
    'for file in a b; do lint "$file"; done',
    "awk '{ print $file }'",
    'npx -y @scope/tool check',
    'find . -exec lint {} +',
    "bash -c '[[ -f a ]] && source b'",
    'd=$CLAUDE_PROJECT_DIR; cd "$d" && ./check.sh',
    'echo "$MY_OWN_VARIABLE [[ x ]]"',
    'check || exit 1; other || exit 2',
    'lint # exit 1 blocked nothing',
    'echo "exit 1 is not blocked" >> ~/log',
    'cd ~/protected || exit 1; ls',
    'code=2; [ -f a ] || exit 1; echo blocked >&2; exit $code',
    `env file=a sh -c 'lint "$file"'`,
    `bash -c 'typeset file=a; select files in a; do echo $file $files; done'`,
    'source ~/.profile 2>/dev/null || . ~/.profile',
    '(set -o pipefail) 2>/dev/null && set -o pipefail; true',
    '[ "$a" = "==" ]',
    'command -v ./a.sh',
    'env -u A/B ls',
    'sh -s a.sh',
    '. nvm.sh',
    'node "C:\\hooks\\a.js" C:\\\\b\\\\c.js',
    '\\grep a\\.js',
    "jq -n --arg file a '{f: $file}'",
    'cat <<EOF\n$CLAUDE_PROJECT_DIR\nEOF',
  ].map((text) => pre(text)),
  ...['log # exit 2', "grep -c 'exit 2' a", `jq -c 'select(.decision == "block")' a`].map((text) =>
    pre(text, { async: true }),
  ),
  withHook('Stop', command('say done # exit 2 would loop')),
  pre('& "${CLAUDE_PROJECT_DIR}/a.ps1"', { shell: 'powershell' }),
  pre('/Applications/My App/run', { args: [] }),
  pre('$file = 1; if ($x -eq 1) { exit 2 }', { shell: 'powershell' }),
  pre('node', { args: ['${CLAUDE_PROJECT_DIR}/a.js'] }),
  { ...pre('lint "$FILE_PATH"'), env: { FILE_PATH: 'a' } },
  withHook('PermissionRequest', command('true', { timeout: 86_400 })),
  withHook('Stop', command('exit 2', { asyncRewake: true })),
  withHook('FileChanged', command(), '.envrc|.env'),
  ...Object.entries({
    SessionStart: 'fork',
    Notification: 'agent_needs_input agent_completed elicitation_url_dialog elicitation_complete',
    StopFailure: 'overloaded oauth_org_not_allowed model_not_found',
  }).flatMap(([event, values]) => values.split(' ').map((value) => withHook(event, command(), value))),
  manyHooks(20),
  {},
])('%j is fine', (settings) => expect(brief(settings)).toBe(''));

test.each(RECIPES)('the recipe $id is fine', (recipe) => {
  for (const { event, matcher, handler } of recipe.hooks(initialValues(recipe)))
    expect(brief(withHook(event, handler, matcher))).toBe('');
});

test('bash syntax is only a warning where /bin/sh is bash, and a plugin has its root', () => {
  expect(brief(pre('[[ -f a ]]'), { scope: 'user' })).toBe('warning bash-syntax');
  expect(brief(pre('"$CLAUDE_PLUGIN_ROOT/a.sh"'), { scope: 'plugin' })).toBe('');
});

test.each([
  [{ system: 'darwin' }, 'diff <(a) b', 'error bash-syntax'],
  [{ system: 'darwin' }, '[[ -f a ]]', 'warning bash-syntax'],
  [{ system: 'win32' }, 'node .claude\\hooks\\a.js', 'error backslash-path'],
  [{ system: 'win32', defaultsToPowerShell: true }, '& C:\\hooks\\a.ps1 -File $file', ''],
  [{ system: 'win32', defaultsToPowerShell: true }, '"$CLAUDE_PROJECT_DIR"/a.sh', 'error needs-git-bash'],
])('with %j, %s gives "%s"', (system, text, expected) =>
  expect(brief(pre(text), { scope: 'project', ...system })).toBe(expected),
);

describe('text that is not JSON', () => {
  test.each([
    ['{\n  "a": 1,\n}', 'trailing-comma 2:9', '{\n  "a": 1\n}'],
    [
      '\uFEFF{\r\n  // note\r\n  "a": [1, /* b */ ] // c\r\n}',
      'comment 2:3, trailing-comma 3:10, comment 3:12, comment 3:22',
      '\uFEFF{\r\n  "a": [1 ]\r\n}',
    ],
    ['{\n  "a": 1\n  "b": 2\n}', 'invalid-json 3:3'],
    ['{\n  “a”: 1\n}', 'invalid-json 2:3'],
    ['{"a": "C:\\Users"}', 'invalid-json 1:7'],
    ['{"a": 1} /* open', 'invalid-json 1:10'],
    ['[]', 'invalid-json 1:1'],
    ['{"a": 1,\n"a": 1}', 'duplicate-key 1:2', '{"a": 1}'],
    ['{"permissions": {"allow": ["Bash"], "allow": []}}', 'duplicate-key 1:18'],
  ])('%j', (text, expected, mended = text) => {
    expect(
      findings(text)
        .map(({ rule, line, column }) => `${rule} ${line}:${column}`)
        .join(', '),
    ).toBe(expected);
    expect(fixAll(text, HERE).text).toBe(mended);
  });

  test('two "hooks" keys lose the first, and the fix keeps both', () => {
    const half = (name) => `"hooks": {"Stop": [${JSON.stringify(group(command(name)))}]}`;
    const text = `{${half('a')}, "model": "x", ${half('b')}}`;
    expect(brief(text)).toBe('error duplicate-key');
    expect(JSON.parse(fixAll(text, HERE).text)).toEqual({
      model: 'x',
      hooks: { Stop: [group(command('a')), group(command('b'))] },
    });
  });

  test('the rest is still checked behind a comment, and fixed after it', () => {
    const text = `// note\n${pretty(matching('bash'))}`;
    expect(brief(text)).toBe('fatal comment, error matcher-case');
    expect(fixAll(text, HERE).text).toBe(pretty(matching('Bash')));
    expect(skipReasons(text)[0].en).toBe('Line 1: JSON has no comments. Claude Code skips the whole file.');
  });

  test('past the limits it says so', () => {
    expect(() => findings(`{"a":"${'x'.repeat(MAX_SETTINGS_LENGTH)}"}`)).toThrow('larger than 8 MB');
    expect(() => findings(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`)).toThrow('nested too deeply');
    expect(brief(pre(`${'$('.repeat(20_000)}a${')'.repeat(20_000)}`))).not.toMatch('fatal');
  });
});

test('a thousand faulty hooks are all fixed', () => {
  const hooks = (matcher, timeout) => ({
    hooks: { PreToolUse: Array.from({ length: 1000 }, (_, n) => group(command(`run ${n}`, { timeout }), matcher)) },
  });
  expect(fixAll(pretty(hooks('bash', 5000)), HERE).text).toBe(pretty(hooks('Bash', 5)));
});

const samples = [...CASES.map(([settings]) => settings), ...BORDER_CASES];

test('whatever is typed into a file, findings lie inside it, and fixing settles without breaking it', () => {
  const noise = fc.constantFrom('', ',', '"', '//', '/*', '}', ']', '\n', '\\', 'null', '$(', '钩', '\u00a0');
  fc.assert(
    fc.property(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(), fc.nat(4), noise), { maxLength: 2 }),
      (settings, typos) => {
        const text = typos.reduce(
          (now, [at, cut, insert]) => now.slice(0, at % now.length) + insert + now.slice((at % now.length) + cut),
          pretty(settings),
        );
        const found = findings(text);
        for (const { offset, line } of found)
          expect([offset <= text.length, line <= text.split('\n').length]).toEqual([true, true]);
        expect(found.some(({ severity }) => severity === 'fatal')).toBe(skipReasons(text).length > 0);
        const fixed = fixAll(text, HERE).text;
        expect(findings(fixed).filter(hasSafeFix)).toEqual([]);
        if (skipReasons(text).length === 0) expect(skipReasons(fixed)).toEqual([]);
      },
    ),
    { numRuns: 1500 },
  );
});

test('a byte order mark, CRLF and tabs change no finding', () => {
  const lines = (text) => findings(text).map(({ rule, line }) => [rule, line]);
  for (const settings of samples) {
    expect(lines(`\uFEFF${JSON.stringify(settings, null, '\t').replaceAll('\n', '\r\n')}`)).toEqual(
      lines(pretty(settings)),
    );
  }
});
