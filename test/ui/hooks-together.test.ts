import { expect, test } from 'vitest';
import { accessibilityViolations, screenshot } from '../support/browser';
import { bash, runHeadless } from '../support/claude-client';
import { openEditor, stops } from '../support/hook-editor';
import { command, group, PROJECT_FILE, pretty } from '../support/settings';

test('dropping my side of a collision keeps a moved hook, and broken text waits for the merge', async () => {
  const { sandbox, page, click, fill, see, menu, tab, save, user } = await openEditor({
    user: stops('moved'),
    [PROJECT_FILE]: stops('run a'),
  });
  await menu('Move to Project');
  await click(/run a/, 'option');
  await click('Edit');
  await fill('Command', 'run mine');
  await click('Apply');
  sandbox.write(PROJECT_FILE, pretty(stops('run theirs')));
  await click('Resolve');
  await click('Drop my change');
  await save();
  expect([user(), sandbox.read(PROJECT_FILE)]).toEqual([pretty({ hooks: {} }), pretty(stops('run theirs', 'moved'))]);

  await tab('JSON');
  await page.getByText('"hooks"').click();
  await page.keyboard.press('End');
  await page.keyboard.type(', "a": ');
  const outside = { hooks: {}, permissions: { deny: ['Read(.env)'] } };
  sandbox.write(sandbox.settingsFile, pretty(outside));
  await see('merged in once your text is valid JSON');
  await page.keyboard.type('1');
  await see('An outside change was merged in');
  await save();
  expect(JSON.parse(user())).toEqual({ ...outside, a: 1 });
});

test('identical hooks survive being switched, and the form gives back what a switch took', async () => {
  const { sandbox, page, click, fill, see, confirm, user } = await openEditor({ user: stops('echo a', 'echo a') });
  await click('Hook is on', 'switch');
  sandbox.write(sandbox.settingsFile, pretty({ ...stops('echo a', 'echo a'), model: 'opus' }));
  await see('An outside change was merged in');
  await confirm();
  await click(/Off/, 'option');
  await see('An identical hook in this file is on');
  await click('Hook is on', 'switch');
  await confirm();
  expect(user()).toBe(pretty({ ...stops('echo a', 'echo a'), model: 'opus' }));

  await click('Add a hook');
  const dialog = page.getByRole('dialog');
  const typedIn = (name) => dialog.getByRole('textbox', { name, exact: true }).inputValue();
  await fill('Matcher', 'Bash');
  await fill('Command', 'echo typed');
  await click('HTTP', 'radio');
  await fill('URL', 'http://127.0.0.1:9/');
  for (const event of ['SessionStart', 'PreToolUse'])
    await dialog.getByRole('combobox', { name: 'Event' }).selectOption(event);
  expect([await typedIn('Matcher'), await typedIn('URL')]).toEqual(['Bash', 'http://127.0.0.1:9/']);
  await click('Command', 'radio');
  expect(await typedIn('Command')).toBe('echo typed');
  await dialog.getByText(/^Try it/).click();
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await dialog.getByText('Exit code', { exact: true }).waitFor();
  await fill('Command', 'echo other');
  await dialog.getByText('Exit code', { exact: true }).waitFor({ state: 'detached' });
});

test("a real session's runs appear beside its hooks", async () => {
  const hooks = [command('echo "lint: no config found" >&2; exit 1'), command('true')];
  const { sandbox, page, click, see } = await openEditor({ user: { hooks: { PreToolUse: [group(hooks, 'Bash')] } } });
  await see('No run shows in the latest sessions');
  await runHeadless(sandbox, { steps: ['pwd', 'ls -la', 'echo done'].map((text) => bash(text)), allow: ['Bash'] });
  await page.getByRole('option', { name: /Failing/ }).waitFor();
  await see('failed on each of its last 3 runs');
  await screenshot(page, 'hooks-runs-failing');
  expect(await accessibilityViolations(page)).toEqual([]);
  await click(/true/, 'option');
  await see('only the matching rules say that it ran');
  expect(await page.getByRole('list', { name: 'Recent runs' }).getByRole('listitem').allInnerTexts()).toEqual(
    ['echo done', 'ls -la', 'pwd'].map((text) => expect.stringContaining(text)),
  );
  await screenshot(page, 'hooks-runs-matched');
});
