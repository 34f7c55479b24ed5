import { expect, test } from 'vitest';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { payloadOf, sendHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

test('a double click connects, Disconnect gives the same bytes back, and the history stays open', async () => {
  const sandbox = createSandbox();
  const original = '{\n  "disableAllHooks": true,\n  "model": "opus"\n}\n';
  sandbox.write(sandbox.settingsFile, original);
  const app = await startApp(sandbox);
  const page = await openUi(sandbox, app, { viewport: { width: 760, height: 560 } });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const state = async () => (await app.call('connection.status')).state;
  await page.getByText('your other hooks run too').waitFor();
  expect(await page.getByRole('table').count()).toBe(0);
  expect(await accessibilityViolations(page)).toEqual([]);
  await screenshot(page, 'welcome');

  await button('Connect').click();
  // The second click of a double click, where Disconnect has come under the pointer.
  await button('Disconnect').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByText(/test event came back/).waitFor();
  expect(await state()).toBe('connected');
  await sendHook(sandbox, payloadOf(sandbox, 'Stop', { last_assistant_message: 'All done' }));

  await button('Disconnect').click();
  await expect.poll(state).toBe('disconnected');
  expect(sandbox.read(sandbox.settingsFile)).toBe(original);
  const bottomOf = (locator) => locator.boundingBox().then(({ y, height }) => y + height);
  const { y: toastTop } = await page.locator('[data-toast]').boundingBox();
  await expect.poll(() => bottomOf(page.getByRole('main'))).toBeLessThanOrEqual(toastTop + 1);
  await screenshot(page, 'toast-small');
  await page.reload();
  await page.getByText('Hooktray is disconnected').waitFor();
  await page.getByText('All done').first().waitFor();
});

test("quiet hours keep their times while off, and go by the browser's clock", async () => {
  const sandbox = await createSandbox().install();
  const app = await startApp(sandbox, { env: { TZ: 'UTC' } });
  const page = await openUi(sandbox, app, {
    view: 'settings',
    params: { section: 'alerts' },
    timezoneId: 'Etc/GMT-12',
  });
  const toggle = page.getByRole('switch', { name: 'Quiet hours' });
  const reason = async () => (await app.call('inbox.overview')).quiet.reason;
  const hour = (offset) => String((new Date().getUTCHours() + 12 + offset) % 24);
  const [from, to] = [hour(-1), hour(2)];
  await toggle.click();
  await page.getByLabel('From', { exact: true }).fill(from);
  await page.getByLabel(/^(To|Until)$/).fill(`${to}30`);
  await page.keyboard.press('Enter');
  const saved = async () => (await app.call('preferences.alerts')).values.quietHours;
  const hours = { from: `${from.padStart(2, '0')}:00`, to: `${to.padStart(2, '0')}:30` };
  await expect.poll(saved).toEqual(hours);
  expect(await reason()).toBe('hours');
  await toggle.click();
  await expect.poll(() => toggle.isChecked()).toBe(false);
  expect(await reason()).toBeNull();
  await toggle.click();
  await expect.poll(saved).toEqual(hours);
});
