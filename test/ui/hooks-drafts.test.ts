import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openUi, screenshot } from '../support/browser';
import { asksBeforeClosing, keptText, openEditor, stops } from '../support/hook-editor';
import { startApp } from '../support/served-app';
import { command, LOCAL_FILE, pretty } from '../support/settings';

const button = (page, name) => page.getByRole('button', { name, exact: true }).last();

test('an edit and a half-typed form outlive a crash, privately, and meet a change made meanwhile', async () => {
  const { sandbox, app, page, click, fill } = await openEditor({ [LOCAL_FILE]: stops('old') });
  await click('Edit');
  await fill('Command', 'mine');
  await click('Apply');
  await click('Add a hook');
  await click('MCP tool', 'radio');
  await fill('Input', '{"token": "unfinis');
  await expect.poll(() => keptText(sandbox)).toContain('unfinis');
  const folder = join(sandbox.data, 'drafts');
  const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map((path) => statSync(path).mode);
  expect(modes.map((mode) => mode & 0o777)).toEqual([0o700, 0o600]);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toMatch(/unfinis|mine/);
  await app.stop('SIGKILL');
  await page.close();
  sandbox.write(LOCAL_FILE, pretty({ model: 'opus', ...stops('old') }));

  const next = await openUi(sandbox, await startApp(sandbox));
  await button(next, 'Hooks Unsaved edits').waitFor();
  await screenshot(next, 'hooks-unsaved-mark');
  await button(next, 'Hooks Unsaved edits').click();
  expect(await next.getByRole('textbox', { name: 'Input' }).inputValue()).toBe('{"token": "unfinis');
  await screenshot(next, 'hooks-restored');
  for (const name of ['Cancel', 'Review and save', 'Save']) await button(next, name).click();
  await expect.poll(() => sandbox.read(LOCAL_FILE)).toBe(pretty({ model: 'opus', ...stops('mine') }));
  await expect.poll(() => readdirSync(folder)).toEqual([]);
  await next.getByRole('option', { name: /mine/ }).waitFor();
  await button(next, 'Settings').click();
  await button(next, 'Hooks').click();
  await next.getByRole('option', { name: /mine/ }).waitFor();
});

test('a recipe being filled in outlives a reload, and closing asks only while the engine cannot keep it', async () => {
  const { sandbox, app, page, click, fill, see } = await openEditor({}, { params: { tab: 'recipes' } });
  const asks = () => asksBeforeClosing(page);
  await click(/^Format after edits/);
  await fill('Formatter', 'my-formatter');
  await expect.poll(asks).toBe(false);
  expect(keptText(sandbox)).toContain('my-formatter');
  await page.reload();
  await see('my-formatter "$f"');
  await app.stop();
  await fill('Formatter', 'another');
  await see('cannot be reached');
  expect(await asks()).toBe(true);
});

test('a switch that was saved elsewhere is not offered again', async () => {
  const { sandbox, app, page, click, see } = await openEditor({ user: stops('a', 'b') });
  await click('Hook is on', 'switch');
  await click('Cancel');
  await see('Unsaved changes');
  const change = {
    path: sandbox.settingsFile,
    before: pretty(stops('a', 'b')),
    after: pretty(stops('b')),
    switchOff: [{ event: 'Stop', handler: command('a'), place: { group: 0 } }],
  };
  await app.call('hooks.save', { changes: [change], cause: 'edit' });
  await page.getByText('Unsaved changes').waitFor({ state: 'detached' });
  await expect.poll(() => readdirSync(join(sandbox.data, 'drafts'))).toEqual([]);
});

test('Escape and Discard can be undone', async () => {
  const { page, click, fill, save, user } = await openEditor({ user: stops('old') });
  await click('Edit');
  await fill('Command', 'mine');
  await page.keyboard.press('Escape');
  for (const name of ['Undo', 'Apply', 'Discard', 'Undo']) await click(name);
  await save();
  expect(user()).toBe(pretty(stops('mine')));
});
