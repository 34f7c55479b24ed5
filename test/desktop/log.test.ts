import { join } from 'node:path';
import { expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { startTray } from '../support/desktop';
import { sendHook } from '../support/hooks';
import { callEvents } from '../support/log';
import { createSandbox } from '../support/sandbox';

test('the tray app records, shows, searches, exports and deletes', async () => {
  const sandbox = await createSandbox().install();
  const tray = await startTray(sandbox, { args: [] });
  const page = await tray.mainWindow();
  for (const command of ['ls -la', 'echo 你好世界'])
    await sendHook(sandbox, callEvents(sandbox, command, command).post());

  await page.getByRole('navigation').getByText('Log').click();
  await page.getByRole('searchbox').fill('世界');
  const rows = page.getByRole('listbox').getByRole('option');
  await expect.poll(() => rows.allTextContents()).toEqual([expect.stringContaining('echo 你好世界')]);
  await rows.click();
  await page.getByText('1 entry').waitFor();
  await screenshot(page, 'log-desktop');

  const path = join(sandbox.project, 'log.csv');
  expect(await tray.call('log.export', { filter: {}, format: 'csv', path })).toBe(2);
  expect(sandbox.read(path)).toContain('"echo 你好世界"');
  expect(await tray.call('log.delete', { whole: {} })).toBe(2);
  await page.getByText('No commands yet').waitFor();
});
