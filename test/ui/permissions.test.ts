import { expect, test } from 'vitest';
import { accessibilityViolations, openUi, screenshot } from '../support/browser';
import { payloadOf, startHook } from '../support/hooks';
import { askInTerminal, MESSY_RULES } from '../support/permission-record';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const LOCAL = '.claude/settings.local.json';
const ASKED = [
  ...['make test', 'make test V=1', 'npm run test && make test', 'make test 2>&1 | tail -20', 'make test'],
  ...['cargo build', 'cargo build --release', 'cargo build', 'cd api && git log -3', 'cd web && git status'],
  ...[
    'node -e "console.log(1)"',
    'docker compose down -v',
    'gh pr view 12',
    { name: 'mcp__linear__get_issue', input: {} },
  ],
];

async function setUp(options = {}) {
  const sandbox = await createSandbox({ projectName: 'shop' }).install();
  sandbox.write(LOCAL, `${JSON.stringify({ permissions: MESSY_RULES }, null, 2)}\n`);
  const engine = sandbox.engine();
  for (const call of ASKED) await askInTerminal(engine, sandbox, call);
  await askInTerminal(engine, sandbox, 'make clean', 'no');
  for (const table of ['permission_causes', 'permission_requests'])
    engine.store.db.run(`UPDATE ${table} SET waited_ms = 5000 + rowid * 9000`);
  const page = await openUi(sandbox, await startApp(sandbox), { view: 'permissions', ...options });
  const allowed = () => JSON.parse(sandbox.read(LOCAL)).permissions.allow;
  return { sandbox, page, allowed, button: (name) => page.getByRole('button', { name, exact: true }) };
}

test('a suggestion is added with one click and taken back; rules are cleaned up and edited; the popup explains', async () => {
  const { sandbox, page, button, allowed } = await setUp();
  await page.getByText('Would have covered 5 earlier requests.').waitFor();
  await page.locator('[data-kind=added]', { hasText: 'Bash(make test *)' }).waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await screenshot(page, 'permissions-ranking');
  await button('Add rule').click();
  await page.getByRole('heading', { name: 'cargo build' }).waitFor();
  expect(allowed().at(-1)).toBe('Bash(make test *)');
  await button('Undo').click();
  await page.getByRole('heading', { name: 'make test' }).waitFor();
  expect(allowed()).toEqual(MESSY_RULES.allow);

  await page.getByRole('radio', { name: 'Rules' }).click();
  await page.getByRole('option', { name: /python3/ }).click();
  await page.getByText('This lets Claude run any program unasked.').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await screenshot(page, 'permissions-rules');
  await button('Edit or move…').click();
  await page.getByRole('textbox', { name: 'Rule' }).fill('Bash(python3 -m pytest *)');
  await page.locator('[data-kind=added]').waitFor();
  await screenshot(page, 'permissions-edit');
  await button('Save').click();
  await button('Clean up 6…').click();
  await expect.poll(() => page.locator('[data-kind=removed]').count()).toBe(6);
  await screenshot(page, 'permissions-clean-up');
  await button('Remove 6 rules').click();
  await expect
    .poll(allowed)
    .toEqual([
      'Bash(npm run test *)',
      'Bash(python3 -m pytest *)',
      'Edit(/src/**)',
      'WebFetch(domain:docs.example.test)',
    ]);

  await page.locator('nav').getByRole('button', { name: 'Log' }).click();
  await page.getByRole('option', { name: /gh pr view/ }).click();
  await page.getByText('2 min 2 s').waitFor();

  const tool = { tool_name: 'Bash', tool_input: { command: 'npm run test && make test V=2 | tail -5' } };
  const { done } = startHook(sandbox, payloadOf(sandbox, 'PermissionRequest', tool));
  const card = page.getByRole('region', { name: 'Request from Claude' });
  expect(await card.locator('[data-why]').innerText()).toBe(
    'No rule allows “make test V=2”. This kind was asked about 5 times before.',
  );
  await button('Always…').click();
  await card.getByRole('radio', { name: 'All of this kind' }).click();
  await card.getByText('Would have covered 5 earlier requests.').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await screenshot(page, 'permissions-popup');
  await card.getByRole('radio', { name: 'My own rule' }).click();
  const own = card.getByRole('textbox', { name: 'Rule' });
  await own.fill('');
  // Its letters are also the keys that answer.
  await own.pressSequentially('Bash(make *)');
  await card.getByText('It matches 1 request that you denied:').waitFor();
  await screenshot(page, 'permissions-popup-denied');
  await card.getByRole('radio', { name: 'This session' }).click();
  await button('Allow and add rule').click();
  expect((await done).reply.hookSpecificOutput.decision.updatedPermissions).toEqual([
    {
      type: 'addRules',
      behavior: 'allow',
      destination: 'session',
      rules: [{ toolName: 'Bash', ruleContent: 'make *' }],
    },
  ]);
});

test('both tabs fit a narrow window, in Chinese and in the dark', async () => {
  const { page } = await setUp({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 760, height: 600 } });
  const fits = async (name) => {
    await screenshot(page, name);
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  };
  await page.getByText('可涵盖以往的 5 个请求。').waitFor();
  await fits('permissions-ranking-narrow');
  await page.getByRole('option', { name: /cd 与 git/ }).click();
  await page.getByText('不要先 cd').waitFor();
  await fits('permissions-remedy-narrow');
  await page.getByRole('radio', { name: '规则', exact: true }).click();
  await page.getByRole('option', { name: /git push origin/ }).click();
  await fits('permissions-rules-narrow');
});
