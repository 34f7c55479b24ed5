import { expect, test } from 'vitest';
import { openUi } from '../support/browser';
import { recorded, startHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

test('a plan past 100,000 characters is shown as its source, 50,000 at first and the rest on a click', async () => {
  const sandbox = await createSandbox().install();
  const page = await openUi(sandbox, await startApp(sandbox));
  await page.getByRole('heading', { level: 1 }).waitFor();
  const plan = `${'# Steps\n'.padEnd(99_994, 'one more step\n')}the end`;
  startHook(sandbox, recorded(sandbox, 'PermissionRequest.ExitPlanMode', { tool_input: { plan } }));
  const card = page.getByRole('region', { name: 'Request from Claude' });
  const more = card.getByRole('button', { name: /50,001/ });
  await more.waitFor();
  expect(await card.textContent()).toContain('# Steps');
  expect(await card.textContent()).not.toContain('the end');
  await more.click();
  await expect.poll(() => card.textContent()).toContain('the end');
});
