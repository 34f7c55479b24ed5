import { expect, test } from 'vitest';
import { accessibilityViolations, screenshot } from '../support/browser';
import { openEditor, stops } from '../support/hook-editor';
import { expectFocusKept, tabTo } from '../support/keyboard';
import { command, LOCAL_FILE, PROJECT_FILE, pretty, withHook } from '../support/settings';

async function withKeyboard(files, options = {}) {
  const editor = await openEditor(files, options);
  const { page } = editor;
  const role = (kind, name) => page.getByRole(kind, { name, exact: typeof name === 'string' }).last();
  const press = async (name, kind = 'button') => {
    await tabTo(role(kind, name), 'Enter');
    await expectFocusKept(page);
  };
  /** Within a menu or a row of tabs, the arrows move. */
  const arrowTo = async (target, key) => {
    await expect
      .poll(async () => {
        const isThere = await target.evaluate((element) => element === document.activeElement);
        if (!isThere) await page.keyboard.press(key);
        return isThere;
      })
      .toBe(true);
    await page.keyboard.press('Enter');
    await expectFocusKept(page);
  };
  const confirm = async () => {
    await expect.poll(() => accessibilityViolations(page)).toEqual([]);
    await press('Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await expectFocusKept(page);
  };
  return {
    ...editor,
    role,
    press,
    confirm,
    save: () => press('Review and save').then(confirm),
    type: (name, text) => tabTo(role('textbox', name), 'Control+a').then(() => page.keyboard.type(text)),
    menu: (name) => press('More actions').then(() => arrowTo(role('menuitem', name), 'ArrowDown')),
    tab: (name) => tabTo(page.getByLabel('Section')).then(() => arrowTo(role('radio', name), 'ArrowRight')),
  };
}

test('add, try, change, reorder, delete and switch off', async () => {
  const { page, role, press, type, menu, save, confirm, see, user } = await withKeyboard(
    { user: stops('a', 'b') },
    { params: { project: '' } },
  );
  await press('Add a hook');
  await tabTo(role('combobox', 'Event'), ...'Stop');
  await type('Command', 'echo $((6 * 7))');
  await press('Apply');
  await press('Run');
  await see(/^42$/);
  await menu('Move up');
  await tabTo(page.getByRole('listbox'), 'Home');
  await press('Edit');
  await type('Command', 'first');
  await press('Apply');
  await tabTo(page.getByRole('listbox'), 'End');
  await menu('Delete');
  await save();
  expect(user()).toBe(pretty(stops('first', 'echo $((6 * 7))')));
  await tabTo(page.getByRole('listbox'), 'Home');
  await press('Hook is on', 'switch');
  await confirm();
  expect(user()).toBe(pretty(stops('echo $((6 * 7))')));
});

test('review, fix, edit the text, add a recipe and revert', async () => {
  const faulty = withHook('PreToolUse', command(), 'bash');
  const files = { user: faulty, [PROJECT_FILE]: stops('true') };
  const small = { viewport: { width: 760, height: 480 }, colorScheme: 'dark' };
  const { sandbox, page, role, press, type, tab, save, confirm, see, user } = await withKeyboard(files, small);
  await press('Review');
  expect(await accessibilityViolations(page)).toEqual([]);
  await press('Mark 1 hook as reviewed');
  await tab(/^Doctor/);
  await press('Line 5');
  await expect.poll(() => page.evaluate(() => document.activeElement.className)).toContain('cm-content');
  await page.keyboard.type(' ');
  await press('Discard');
  await press('Change to "Bash"');
  await save();
  expect(user()).toContain('"Bash"');

  await tab('What runs');
  await type('Command or file path', 'ls');
  await press(/^Runs/);
  await tab('Lifecycle');
  await press(/^Add .* Stop$/);
  await page.keyboard.press('Escape');
  await tab('Recipes');
  await press(/^Block edits/);
  await type(/^Files/, 'secret.txt');
  await screenshot(page, 'hooks-recipe-small');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await confirm();
  expect(sandbox.read(LOCAL_FILE)).toContain('secret.txt');

  await tab('History');
  await tabTo(role('listbox', 'History'), 'End');
  await see('What reverting changes');
  await press('Revert to this version');
  await expect.poll(user).toBe(pretty(faulty));
  await expectFocusKept(page);
});

test('resolve a conflict either way, put removed hooks back and restore a broken file', async () => {
  const small = { viewport: { width: 760, height: 480 } };
  const { sandbox, page, press, type, save, confirm, see, user } = await withKeyboard({ user: stops('run a') }, small);
  const outside = (text) => sandbox.write(sandbox.settingsFile, text);
  const clash = async (mine, theirs) => {
    await press('Edit');
    await type('Command', mine);
    await press('Apply');
    outside(pretty(stops(theirs)));
    await press('Resolve');
  };
  await clash('run mine', 'run theirs');
  expect(await accessibilityViolations(page)).toEqual([]);
  await press('Drop my change');
  await see('run theirs');
  await clash('run mine again', 'run theirs again');
  await press('Use my version');
  await save();
  const whole = pretty(stops('run mine again'));
  expect(user()).toBe(whole);

  outside(pretty({}));
  await press('Put back');
  await confirm();
  expect(user()).toBe(whole);
  outside(`${whole},`);
  await press('Restore the last good version');
  await confirm();
  expect(user()).toBe(whole);
  expect(await page.getByText(/^Saved\./).count()).toBe(1);
});
