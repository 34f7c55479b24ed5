import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { ROOT } from './sandbox';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** Opens the served UI in the Chromium on PATH. The test fails if the page throws or logs an error. */
export async function openUi(sandbox, app, { view = 'inbox', params = {}, init = undefined, ...context } = {}) {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET, env: sandbox.env });
  const page = await browser.newPage({ viewport: { width: 1120, height: 720 }, locale: 'en-US', ...context });
  page.setDefaultTimeout(15_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load')) errors.push(message.text());
  });
  sandbox.onCleanup(async () => {
    await browser.close();
    expect.soft(errors).toEqual([]);
  });
  if (init) await page.addInitScript(init);
  await page.goto(`${app.url}&${new URLSearchParams({ view, ...params })}`);
  return page;
}

/** Serious and critical findings of axe-core, as readable lines. */
export async function accessibilityViolations(page) {
  await page.evaluate(readFileSync(join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}

/** Saves a picture under `screenshots/`, for a person to look at. */
export const screenshot = (page, name) =>
  page.screenshot({ path: join(ROOT, 'screenshots', `${name}.png`), animations: 'disabled' });
