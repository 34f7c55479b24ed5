import { expect, test } from 'vitest';
import { busyMorning } from '../support/board';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { payloadOf, sendHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const grantNotifications = () => Object.defineProperty(Notification, 'permission', { get: () => 'granted' });

async function morning() {
  const sandbox = await createSandbox({ projectName: 'shop' }).install();
  const names = await busyMorning(sandbox);
  const app = await startApp(sandbox);
  const page = await openUi(sandbox, app, {
    init: grantNotifications,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const rows = page.locator('main li');
  await rows.getByText('2 files').waitFor();
  return { sandbox, app, page, names, rows, row: (name) => rows.filter({ hasText: name }) };
}

test('twelve sessions fit the default window in their order, and no size, theme or language spills', async () => {
  const { app, page, names, rows, row } = await morning();
  expect(await rows.locator('button.truncate').allInnerTexts()).toEqual(
    names.map((name) => expect.stringContaining(name)),
  );
  expect(await page.getByRole('region', { name: 'While you were away' }).innerText()).toMatch(
    /2 waiting.*2 failed.*3 finished/s,
  );
  expect(await page.getByRole('list').evaluate((list) => list.scrollHeight - list.clientHeight)).toBe(0);
  expect(await row('Fix cart').innerText()).toMatch(
    /Done\s+2\dm.*shop\s+main\s+2 files\s+\+42\s+−7\s+Opus 5\.6 · 64k\s+Review/s,
  );
  expect(await row('Coupon codes').innerText()).toMatch(/Should two coupons stack.*shop › coupons.*Reply/s);
  expect(await row('Invoice tax').innerText()).toMatch(/In the terminal\s+Bash: alembic upgrade head/);
  await page.getByRole('button', { name: 'Inbox 4 waiting for you' }).waitFor();

  const looks = [
    ['en', 'light', 1120, 720],
    ['zh', 'dark', 1120, 720],
    ['en', 'dark', 760, 480],
    ['zh', 'light', 760, 720],
    ['en', 'light', 390, 800],
    ['zh', 'dark', 390, 800],
  ];
  const check = async (name) => {
    for (const [language, theme, width, height] of looks) {
      await app.call('app.setAppearance', { language, theme });
      await page.setViewportSize({ width, height });
      await page.locator(`html[lang^=${language}][data-theme=${theme}]`).waitFor();
      await screenshot(page, `${name}-${language}-${theme}-${width}`);
      const spills = () =>
        [...document.querySelectorAll('html, main, main ul, main section')].filter(
          (each) => each.scrollWidth > each.clientWidth,
        );
      expect.soft(await page.evaluate(`(${spills})().length`), `${name} at ${width}`).toBe(0);
      if (width === 1120) expect.soft(await accessibilityViolations(page)).toEqual([]);
    }
  };
  await check('board');
  await row('Fix cart').getByRole('button').first().click();
  await page.locator('strong', { hasText: 'fixed' }).waitFor();
  await check('session');
});

test('the board by keyboard: a timeline, Back, a reply, the palette, a resume and a search that survives a reload', async () => {
  const { sandbox, page, rows, row } = await morning();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press(...Array(6).fill('ArrowDown'), 'Enter');
  const timeline = page.getByRole('region', { name: 'Timeline' });
  await timeline.getByText('Changed 2 files').waitFor();
  // The reply is plain text until the code that reads Markdown has loaded.
  await expect
    .poll(() => timeline.innerText())
    .toMatch(/off by a cent.*git status.*rm -rf ~.*add an exception.*npm test.*Rounding is fixed/s);
  await timeline.getByText('Changed 2 files').click();
  await page.getByRole('option', { name: /cart\.test\.ts/ }).waitFor();
  await page.goBack();
  await timeline.waitFor();
  await page.goBack();
  await expect.poll(() => rows.nth(10).innerText()).toContain('Fix cart rounding');

  await row('Coupon codes').getByRole('button').first().press('r');
  await page.keyboard.type('The larger one');
  await screenshot(page, 'board-reply');
  await press('Escape', 'r');
  expect(await page.getByRole('textbox').inputValue()).toBe('The larger one');
  await press('Enter');
  await expect.poll(clipboard).toBe('The larger one');

  await press('Control+k');
  await page.getByRole('option', { name: /Invoice tax/ }).waitFor();
  await screenshot(page, 'palette');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.keyboard.type('webhook billing');
  await press('Enter');
  await page.getByRole('heading', { name: 'Flaky webhook test' }).waitFor();
  await page.getByText('pytest tests/test_webhooks.py').last().waitFor();
  await press('Control+k');
  await page.keyboard.type('inbox');
  await press('Enter');

  await row('Upgrade to Python').getByRole('button', { name: 'Resume' }).click();
  await expect.poll(clipboard).toBe(`cd ${sandbox.home}/billing-api && claude --resume session-3`);
  await expect.poll(() => rows.count()).toBe(11);
  await sendHook(sandbox, payloadOf(sandbox, 'SessionEnd', { session_id: 'session-4', reason: 'prompt_input_exit' }));
  await page.getByRole('radio', { name: 'Ended' }).click();
  await expect.poll(() => rows.count()).toBe(2);
  await screenshot(page, 'board-ended');
  await page.getByRole('searchbox').pressSequentially('discount cent');
  await page.reload();
  await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringContaining('Fix cart rounding')]);
  expect(await page.getByRole('searchbox').inputValue()).toBe('discount cent');
  await page.goBack();
  await expect.poll(() => rows.count()).toBe(2);

  const view = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
  await view('Backups');
  await page.getByRole('option', { name: /^Coupon codes · shop › coupons/ }).waitFor();
  await view('Projects');
  await expect
    .poll(() => page.getByRole('option').locator('.font-medium').allInnerTexts())
    .toEqual(['billing-api', 'shop', 'shop › coupons', 'website']);
});
