import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, hookedSession } from '../support/backups';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { expectFocusKept, tabTo } from '../support/keyboard';
import { createSandbox, ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';

const filler = (name) => Array.from({ length: 12 }, (_, at) => `export const ${name}${at} = ${at};\n`).join('');
const CART = `import type { Item } from './item';

export function total(items: Item[]): number {
  /* Prices are in cents,
     and are never rounded. */
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}

${filler('rate')}
export const label = (count: number): string => count + ' items';
${filler('fee')}`;
const WITH_QUANTITY = CART.replace('item.price', 'item.price * item.quantity');
const withLabel = (text) =>
  text.replace("count + ' items';", "count + (count === 1 ? ' item' : ' items');\nexport const EMPTY = label(0);");
const picture = (name) => readFileSync(join(ROOT, 'docs/images', name));

async function afterASession(options = {}) {
  const files = {
    'src/cart.ts': CART,
    'src/util.ts': filler('unit'),
    'docs/草稿.md': '<b>draft</b>\n',
    'logo.png': picture('undo.png'),
    '.env': 'DB_PASSWORD=tulip42\nHOST=localhost\n',
  };
  const sandbox = await createSandbox({ projectName: 'shop' }).install();
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
  const app = await startApp(sandbox);
  const claude = hookedSession(sandbox);
  commitAll(sandbox);
  await claude.prompt('Count quantities in the total');
  await claude.write('src/cart.ts', WITH_QUANTITY);
  await claude.prompt('Tidy up, and mend the label');
  await claude.write('src/cart.ts', withLabel(WITH_QUANTITY));
  await claude.write('src/db.ts', "connect('localhost', 'tulip42');\n");
  await claude.write('logo.png', picture('backups.png'));
  await claude.bash('mv src/util.ts src/units.ts && rm -r docs');
  await claude.run('mcp__x__y', {}, () => sandbox.write('report.json', '{}\n'));
  const page = await openUi(sandbox, app, {
    view: 'review',
    // Without the banner that asks for it.
    init: () => Object.defineProperty(Notification, 'permission', { value: 'granted' }),
    params: { session: claude.id },
    ...options,
  });
  const look = async (name) => {
    await screenshot(page, `review-${name}`);
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(
      await page.evaluate(
        () =>
          [...document.querySelectorAll('html, main, footer')].filter((part) => part.scrollWidth > part.clientWidth)
            .length,
      ),
    ).toBe(0);
  };
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const row = (name) => page.getByRole('listbox').getByRole('option', { name });
  const added = (hasText) => page.locator('[data-kind=added]', { hasText });
  return { sandbox, claude, page, look, press, row, added };
}

test('a whole review by keyboard: read, mark, revert a hunk and a file, and take that back', async () => {
  const { sandbox, page, look, press, row, added } = await afterASession();
  await page.locator('[data-kind=removed]', { hasText: '<b>draft</b>' }).waitFor();
  expect(
    (await page.getByRole('listbox').getByRole('option').allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' ').trim(),
    ),
  ).toEqual([
    '草稿.md docs −1',
    'logo.png',
    'cart.ts src +3 −2',
    'db.ts src +1',
    'units.ts src',
    'report.json Uncertain',
  ]);
  await press('v');
  await page.getByText('1 of 6 seen').waitFor();
  await expect
    .poll(() => page.locator('figure img').evaluateAll((all) => all.map((each) => each.naturalWidth > 0)))
    .toEqual([true, true]);
  await look('images');

  await press('j');
  await added('item.quantity').waitFor();
  expect((await added('item.quantity').locator('.changed').allInnerTexts()).join('')).toBe(' * item.quantity');
  await press('c', 'n', 'n');
  expect(await page.getByRole('list', { name: 'Calls that changed this file' }).getByRole('button').count()).toBe(2);
  await page.locator('.hljs-comment', { hasText: 'and are never rounded' }).waitFor();
  await look('unified');
  await press('c', 'u');
  await look('split');
  await page.setViewportSize({ width: 760, height: 480 });
  await look('narrow');
  await press('r');
  await expect.poll(() => sandbox.read('src/cart.ts')).toBe(WITH_QUANTITY);
  await added('EMPTY').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Undo', exact: true }).waitFor();
  await press('F8', 'Enter');
  await added('EMPTY').waitFor();
  expect(sandbox.read('src/cart.ts')).toBe(withLabel(WITH_QUANTITY));
  await press('e');
  await page.getByText('rate5').first().waitFor();

  await press('j');
  await added("connect('localhost', '[masked]')").waitFor();
  await press('s');
  await added('tulip42').waitFor();
  await press('j', 'k');
  await added('[masked]').waitFor();

  await press('/');
  await page.keyboard.type('util');
  await press('Enter');
  await page.getByText('Renamed from').waitFor();
  await press('Shift+R');
  await page.getByRole('dialog').getByText('src/util.ts').waitFor();
  await look('revert');
  await tabTo(page.getByRole('dialog').getByRole('button', { name: 'Revert' }), 'Enter');
  await row('units.ts').waitFor({ state: 'detached' });
  expect(sandbox.read('src/util.ts')).toBe(filler('unit'));
  await expectFocusKept(page);
});

test('in Chinese, dark and narrow; one prompt; a later change clears a mark', async () => {
  const { claude, page, look, row, added } = await afterASession({
    locale: 'zh-CN',
    colorScheme: 'dark',
    viewport: { width: 760, height: 480 },
  });
  await row('report.json').click();
  await page.getByText('这可能不是该会话所为').waitFor();
  await look('uncertain-zh');
  await row('cart.ts').click();
  await page.getByRole('checkbox', { name: '已看' }).click();
  await page.getByText('已看 1 / 6').waitFor();
  await page.getByRole('radio', { name: '并排' }).click();
  await look('narrow-zh');

  await claude.write('src/cart.ts', `// later\n${withLabel(WITH_QUANTITY)}`);
  await added('// later').waitFor();
  await page.getByText('已看 0 / 6').waitFor();

  await page.getByRole('combobox').selectOption('session-1-prompt-1');
  await page.getByText('已看 0 / 1').waitFor();
  await added('item.quantity').waitFor();
  expect(await added('EMPTY').count()).toBe(0);
  await page.getByText('该文件之后又被更改过').waitFor();
});

test('the diff under a call in the Log hides its secrets until they are asked for', async () => {
  const sandbox = await createSandbox().install();
  const app = await startApp(sandbox);
  const key = `sk_live_${'4eC39HqLyjWD'.repeat(2)}`;
  await hookedSession(sandbox).bash(`echo "KEY=${key}" > .env`);
  const page = await openUi(sandbox, app, { view: 'log' });
  await page.getByRole('listbox').getByRole('option', { name: 'echo' }).click();
  await page.locator('tr[data-kind=added]', { hasText: 'KEY=[masked]' }).waitFor();
  expect(await page.content()).not.toContain(key);
  await screenshot(page, 'review-log-secret');
  await page.getByRole('button', { name: 'Show secrets' }).click();
  await page.locator('tr[data-kind=added]', { hasText: key }).waitFor();
});
