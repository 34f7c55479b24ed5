import { expect, test } from 'vitest';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { openEditor } from '../support/hook-editor';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { command, withHook } from '../support/settings';

test('a fault that repeats is one row, and one click mends every place', async () => {
  const many = Array.from({ length: 50 }, (_, n) => command(`ls $CLAUDE_PROJECT_DIR/${n}`));
  const others = ['node ~/a.js', 'node ~/b.js', `echo '{"decision": "deny"}'`, 'jq -r .command', 'lint || exit 1'];
  const settings = withHook('PreToolUse', [...others.map((text) => command(text)), ...many], 'Bash');
  const { page, click, save, user } = await openEditor({ user: settings }, { params: { tab: 'doctor' } });
  await page.getByRole('button', { name: 'and 46 more' }).waitFor();
  expect(await page.locator('[data-rule]').count()).toBe(5);
  await screenshot(page, 'hooks-doctor-repeats');
  expect(await accessibilityViolations(page)).toEqual([]);
  await click('Add the quotes (50)');
  await save();
  expect(user().match(/\\"\$CLAUDE_PROJECT_DIR\\"/g)).toHaveLength(50);
});

test('the self-test is one click', async () => {
  const sandbox = await createSandbox().install();
  const page = await openUi(sandbox, await startApp(sandbox), { view: 'settings', params: { section: 'connection' } });
  await page.getByRole('button', { name: 'Run the self-test' }).click();
  await page.getByRole('button', { name: 'Copy the report' }).waitFor({ timeout: 45_000 });
  await screenshot(page, 'self-test');
  expect(await page.getByText('Passed', { exact: true }).count()).toBe(7);
  expect(await accessibilityViolations(page)).toEqual([]);
});
