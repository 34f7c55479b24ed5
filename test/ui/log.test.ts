import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordPrompt } from '../../src/core/prompts';
import { logSection } from '../../src/features/log/settings';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { sendHook } from '../support/hooks';
import { expectFocusKept, tabTo } from '../support/keyboard';
import { callEvents, logged, seedLog } from '../support/log';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const HOUR = 3_600_000;
const ROUTINE = ['npm test', 'git status --short', 'npx tsc --noEmit', 'rg -n "TODO" src', 'cargo build --release'];

async function openLog({ isFilled = true, prepare = (_sandbox) => {}, ...options } = {}) {
  const sandbox = await createSandbox({ projectName: 'shop' }).install();
  const engine = sandbox.engine();
  const { db } = engine.store;
  const now = Date.now();
  const shop = { project: sandbox.project, sessionId: '560f999e-33ea-4a02', promptId: 'p', permissionMode: 'default' };
  if (isFilled) {
    seedLog(
      db,
      Array.from({ length: 600 }, (_, index) => ({
        command: `${ROUTINE[index % 5]} # ${index}`,
        at: now - HOUR - (600 - index) ** 1.5 * 150_000,
        project: join(sandbox.home, 'blog'),
        ...(index % 10 === 0 ? { outcome: 'failed', exitCode: 1 } : { exitCode: 0 }),
        durationMs: (index * 937) % 9_000,
      })),
    );
    const recent = [
      { command: join(sandbox.project, 'src/cart.ts'), kind: 'edit', tool: 'Edit', useId: 'the-edit' },
      { command: 'mcp__github__create_issue {"title":"Cart total"}', kind: 'mcp', tool: 'mcp__github__create_issue' },
      { command: 'echo "<img src=x onerror=alert(1)>" \u202e100%', exitCode: 0, durationMs: 4 },
      { command: 'git commit -m "修复购物车" && git push', exitCode: 0, durationMs: 1_840 },
      { command: 'npm run dev', outcome: 'background' },
      { command: 'rm -rf node_modules/.cache', outcome: 'interrupted', agentId: 'a1f', agentType: 'Explore' },
      { command: 'git push --force origin main', outcome: 'denied' },
      {
        command: 'npm test -- cart.test.ts',
        description: 'Run the cart tests',
        outcome: 'failed',
        exitCode: 1,

        durationMs: 4_210,
        output: 'FAIL cart.test.ts > adds tax\nExpected: 108\nReceived: 100\n\nTests: 1 failed, 11 passed',
      },
    ];
    seedLog(
      db,
      recent.map((entry, index) => ({ ...shop, at: now - (9 - index) * 60_000, ...entry })),
    );
    recordPrompt(db, shop.sessionId, 'p', 'The cart total is wrong with tax. Fix it and push.', now);
  }
  prepare(sandbox);
  const app = await startApp(sandbox);
  const page = await openUi(sandbox, app, {
    view: 'log',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const rows = page.getByRole('listbox').getByRole('option');
  return {
    sandbox,
    engine,
    app,
    page,
    rows,
    detail: page.getByRole('region', { name: 'Entry' }),
    expectRows: (...texts) =>
      expect.poll(() => rows.allTextContents()).toEqual(texts.map((text) => expect.stringContaining(text))),
    expectTotal: (text) => expect.poll(() => page.getByRole('figure').textContent()).toContain(text),
    async choose(name, label) {
      await page.getByRole('button', { name: 'Filter', exact: true }).click();
      await page.getByRole('menuitem', { name }).click();
      await page.getByRole('menuitemradio', { name: label }).press('Enter');
      await page.getByRole('menu').first().waitFor({ state: 'detached' });
      // Off the chart, which would count only the bar under the pointer.
      await page.mouse.move(0, 0);
    },
    async pick(menu, item) {
      await page.getByRole('button', { name: menu }).click();
      await page.getByRole('menuitem', { name: item }).click();
    },
  };
}

test('a broken config.json is shown as a pause', async () => {
  const { page } = await openLog({
    prepare: (sandbox) => sandbox.configure({ log: { excludedProjects: '/a' } }),
    viewport: { width: 760, height: 480 },
    params: { period: 'month' },
  });
  await expect.poll(() => page.getByText('Recording is paused').count()).toBe(1);
  await screenshot(page, 'log-paused');
});

test('search as you type, filters, the chart and the detail', async () => {
  const { page, rows, detail, expectRows, expectTotal, choose } = await openLog();
  const search = page.getByRole('searchbox');
  await expectTotal('606 entries61 failed');
  await page.keyboard.press('Control+f');
  await page.keyboard.press('ArrowDown');
  await expect.poll(() => detail.textContent()).toMatch(/Run the cart tests.*Received: 100.*The cart total is wrong/s);
  await page.keyboard.press('Control+c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('npm test -- cart.test.ts');
  await screenshot(page, 'log-light');
  expect(await accessibilityViolations(page)).toEqual([]);

  await search.pressSequentially('-RF rm ');
  await expectRows('rm -rf node_modules');
  await expect.poll(() => detail.textContent()).toContain('rm -rf node_modules');
  await page.reload();
  await expectRows('rm -rf node_modules');
  await search.fill('tax "cart tests"');
  await expectRows('npm test -- cart');
  await search.fill('购物');
  await expectRows('修复购物车');
  expect(await rows.locator('mark').textContent()).toBe('购物');
  await search.fill('%');
  await expectRows('<img src=x onerror=alert(1)>" U+202E100%');
  await search.fill('no such thing');
  await page.getByText('Nothing matches').waitFor();
  await page.getByRole('button', { name: 'Clear filters' }).last().click();

  await choose('Outcome', 'Denied');
  await expectRows('git push --force');
  await choose('Outcome', 'Any outcome');
  await choose('Tool', 'File edits');
  await expectRows('src/cart.ts');
  await choose('Tool', 'All tools');
  await choose('Project', 'blog');
  await expectTotal('600 entries');
  await choose('Project', 'All projects');
  await choose('Session', 'The cart total');
  await expectTotal('8 entries');
  for (const name of ['Session', 'Tool'])
    await page.getByRole('button', { name: `Remove the filter: ${name}` }).click();
  await expectTotal('606 entries');

  const bar = page.getByRole('figure').locator('button').first();
  await bar.hover();
  const count = /^\d+ entr/.exec(await page.getByRole('figure').textContent())[0];
  await bar.click();
  await page.getByLabel('From').hover();
  await expectTotal(count);
  await expect.poll(() => rows.last().textContent()).toContain('npm test # 0');
  await screenshot(page, 'log-dates');
  await page.getByLabel('To', { exact: true }).fill('2027-02-30');
  await page.keyboard.press('Enter');
  await page.getByText('Write a date as').waitFor();
  await page.getByLabel('To', { exact: true }).fill('2999-1-1');
  await page.keyboard.press('Enter');
  await expectTotal('606 entries');
});

test('the list is live, draws only what is in sight, reaches the oldest entry and keeps its place', async () => {
  const { sandbox, page, rows, expectTotal } = await openLog();
  await expectTotal('606 entries');
  const live = callEvents(sandbox, 'live', 'echo live');
  await sendHook(sandbox, live.pre);
  await expect.poll(() => rows.first().textContent()).toMatch(/echo live.*Running/);
  await sendHook(sandbox, live.failure('Exit code 7'));
  await expect.poll(() => rows.first().textContent()).toMatch(/echo live.*exit 7/);

  const selected = page.getByRole('listbox').getByRole('option', { selected: true });
  await expect
    .poll(async () => {
      await page.getByRole('listbox').press('End');
      return selected.textContent();
    })
    .toContain('npm test # 0');
  expect(await rows.count()).toBeLessThan(40);
  const place = await selected.boundingBox();
  await sendHook(sandbox, callEvents(sandbox, 'later', 'echo later').post());
  await expectTotal('608 entries');
  await expect.poll(() => page.getByRole('listbox').evaluate((list) => list.scrollHeight)).toBe(608 * 48);
  expect(await selected.boundingBox()).toEqual(place);
});

test('export, deletion and settings', async () => {
  const { sandbox, engine, page, rows, expectRows, expectTotal, pick } = await openLog();
  const confirm = async (text) => {
    await page.getByRole('dialog').getByText(text).waitFor();
    await page.getByRole('button', { name: 'Delete', exact: true }).click();
  };
  await expectTotal('606 entries');
  const download = page.waitForEvent('download');
  await pick('Export, delete and settings', 'Export as CSV…');
  const csv = readFileSync(await (await download).path(), 'utf8');
  expect(csv).toMatch(/^\uFEFFstartedAt,command.*修复购物车/s);
  expect(csv.split('\r\n')).toHaveLength(608);

  await rows.first().click();
  await page.getByText('Run the cart tests').waitFor();
  await page.keyboard.press('Delete');
  await confirm('1 entry will be deleted');
  await expect.poll(() => rows.first().textContent()).toContain('git push --force');
  await expect.poll(() => rows.first().getAttribute('aria-selected')).toBe('true');
  await pick('Entry actions', 'Delete this session…');
  await confirm('7 entries will be deleted');
  await expectTotal('600 entries');
  await page.getByRole('searchbox').fill('cargo');
  await pick('Export, delete and settings', 'Delete matching entries…');
  await confirm('120 entries will be deleted');
  await expectRows();
  expect(logged(engine)).toHaveLength(480);

  await pick('Export, delete and settings', 'Log settings…');
  await page.getByRole('switch', { name: 'shop' }).click();
  await expect.poll(() => page.getByRole('switch', { name: 'shop' }).isChecked()).toBe(false);
  await screenshot(page, 'log-settings');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('combobox', { name: 'Keep entries' }).click();
  await screenshot(page, 'select-open');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Space');
  await page
    .getByRole('listbox', { name: 'Keep entries' })
    .getByRole('option', { name: /^7|week/ })
    .click();
  await confirm('This deletes what is older');
  await expect.poll(() => Date.now() - logged(engine)[0].id).toBeLessThan(7 * 24 * HOUR);
  expect(JSON.parse(sandbox.read(join(sandbox.data, 'config.json'))).log).toEqual({
    excludedProjects: [sandbox.project],
    retentionDays: 7,
  });
});

test('every flow works by keyboard alone, and the focus is never lost', async () => {
  const { engine, page, detail, expectRows, expectTotal } = await openLog({
    prepare: (sandbox) => sandbox.write(join(sandbox.claude, 'command-history.log'), '[2026-12-01 09:00:00] uptime\n'),
  });
  const { keyboard } = page;
  const button = (name) => page.getByRole('button', { name, exact: true }).first();
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  const pick = async (menu, item) => {
    await tabTo(button(menu), 'Enter');
    await page.getByRole('menuitem', { name: item }).waitFor();
    await expect.poll(async () => (await focused()) === item || keyboard.press('ArrowDown')).toBe(true);
    await keyboard.press('Enter');
  };
  const confirm = async (text) => {
    await page.getByRole('dialog').getByText(text).waitFor();
    await tabTo(button('Delete'), 'Enter');
  };
  const step = async (total) => {
    await expectTotal(total);
    await expect.poll(() => page.getByRole('progressbar').count()).toBe(0);
    await expectFocusKept(page);
  };

  await tabTo(button('Import'), 'Enter');
  await step('607 entries');
  await pick('Filter', 'Outcome');
  await expect.poll(async () => (await focused()) === 'Failed' || keyboard.press('ArrowDown')).toBe(true);
  await keyboard.press('Enter');
  await step('61 entries');
  await tabTo(button('Remove the filter: Outcome'), 'Enter');
  await step('607 entries');
  await keyboard.press('Control+f');
  await keyboard.type('no such thing');
  await page.getByText('Nothing matches').waitFor();
  await tabTo(page.getByRole('button', { name: 'Clear filters' }).last(), 'Enter');
  await step('607 entries');

  const download = page.waitForEvent('download');
  await pick('Export, delete and settings', 'Export as JSON Lines…');
  expect(readFileSync(await (await download).path(), 'utf8').split('\n')).toHaveLength(608);
  await pick('Export, delete and settings', 'Log settings…');
  await tabTo(page.getByRole('switch', { name: 'Record commands' }), 'Space');
  await expect.poll(() => engine.store.config.read(logSection).enabled).toBe(false);
  await keyboard.press('Escape');
  await tabTo(button('Switch on'), 'Enter');
  await expect.poll(() => button('Switch on').count()).toBe(0);
  await step('607 entries');

  await keyboard.press('Control+f');
  await keyboard.press('ArrowDown');
  await detail.getByText('Run the cart tests').waitFor();
  await keyboard.press('Delete');
  await confirm('1 entry will be deleted');
  await step('606 entries');
  await detail.getByText('--force').waitFor();
  await pick('Entry actions', 'Show this session');
  await step('5 entries');
  await pick('Entry actions', 'Delete this session…');
  await confirm('7 entries will be deleted');
  await expectRows();
  await step('0 entries');
  await pick('Export, delete and settings', 'Delete the whole log…');
  await confirm('601 entries will be deleted');
  await page.getByText('No commands yet').waitFor();
  await expectFocusKept(page);
});

test('an entry shows the guard’s verdict, and the files it changed with their diff and undo', async () => {
  const { sandbox, page, rows, detail } = await openLog({
    isFilled: false,
    prepare: (sandbox) => sandbox.write('a.txt', 'before\n'),
  });
  const write = callEvents(sandbox, 'write', 'echo after > a.txt');
  await sendHook(sandbox, write.pre);
  sandbox.write('a.txt', 'after\n');
  await sendHook(sandbox, write.post());
  await sendHook(sandbox, callEvents(sandbox, 'wipe', 'rm -rf ~').pre);

  await rows.filter({ hasText: 'rm -rf' }).click();
  await expect.poll(() => detail.textContent()).toMatch(/Open rule.*Blocked it/);
  await screenshot(page, 'log-blocked');
  await rows.filter({ hasText: 'echo after' }).click();
  await expect.poll(() => detail.textContent()).toMatch(/Changes.*a\.txt.*before.*after/s);
  await screenshot(page, 'log-changes');
  await detail.getByRole('button', { name: /^Undo/ }).click();
  await page.getByRole('dialog').getByText('a.txt').waitFor();
  await page.getByRole('dialog').getByRole('button').last().click();
  await expect.poll(() => sandbox.read('a.txt')).toBe('before\n');
});

test('the empty view says what will come, and offers the old history', async () => {
  const history = '[2026-03-01 09:00:00] ls -la\nnot a line\n';
  const { page, expectRows } = await openLog({
    isFilled: false,
    prepare: (sandbox) => sandbox.write(join(sandbox.claude, 'command-history.log'), history),
  });
  await page.getByText('No commands yet').waitFor();
  await screenshot(page, 'log-empty');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Import' }).click();
  await page.getByText('Unreadable lines: 1 (line 2).').waitFor();
  await expectRows('ls -la');
  expect(await page.getByRole('button', { name: 'No, thanks' }).count()).toBe(0);
});

test('a link opens its call, in Chinese, dark and at the smallest size', async () => {
  const { page } = await openLog({
    params: { call: 'the-edit' },
    locale: 'zh-CN',
    colorScheme: 'dark',
    viewport: { width: 760, height: 480 },
  });
  await expect.poll(() => page.getByRole('region', { name: '记录' }).textContent()).toContain('src/cart.ts');
  await page.getByText('608 条记录').waitFor();
  await screenshot(page, 'log-small-dark-zh');
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(760);
});
