import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { addHook } from '../../src/features/hooks/hook-edits';
import { openUi } from '../support/browser';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { command, manyHooks, PROJECT_FILE, pretty } from '../support/settings';
import { median, race, report, time } from './support/measure';

const FRAME_MS = 1000 / 60;

function withHooks(count) {
  const sandbox = createSandbox();
  sandbox.write('.claude/hooks/check.sh', '#!/bin/sh\ntrue\n', { mode: 0o755 });
  const text = pretty(manyHooks(count));
  return { sandbox, text, path: sandbox.write(PROJECT_FILE, text) };
}

test.each([200, 1000, 10_000])('the engine with %i hooks', async (count) => {
  const { sandbox, text, path } = withHooks(count);
  const { project } = sandbox;
  const atMost = count > 1000 ? undefined : 100;
  const app = await startApp(sandbox);
  let [before, edits] = [text, 0];
  const times = await race(
    {
      'open and check': () => app.call('hooks.overview', { project }),
      check: () => app.call('hooks.check', { path, text: `${text}${' '.repeat(edits)}` }),
      'edit and save': async () => {
        const after = addHook(before, { event: 'Stop', handler: command(`run ${edits++}`) });
        await app.call('hooks.save', { changes: [{ path, before, after }], cause: 'edit' });
        before = after;
      },
    },
    { rounds: count > 1000 ? 3 : 15 },
  );
  for (const [name, ms] of Object.entries(times)) report(`${name}, ${count} hooks, over HTTP`, ms, { atMost });
});

test('run history with 200 hooks and 20 long transcripts', async () => {
  const { sandbox } = withHooks(200);
  const { project } = sandbox;
  await runHeadless(sandbox, { steps: [bash('echo 1')], allow: ['Bash'] });
  const folder = join(sandbox.claude, 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'));
  const real = sandbox.read(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.jsonl')),
    ),
  );
  let copies = 0;
  const turn = () => real.replaceAll('toolu_', `toolu_${copies++}_`);
  const files = Array.from({ length: 20 }, (_, n) =>
    sandbox.write(join(folder, `${n}.jsonl`), Array.from({ length: Math.ceil(3e6 / real.length) }, turn).join('')),
  );
  const app = await startApp(sandbox);
  const look = () => app.call('hooks.runTroubles', { project });
  report('first look at 20 transcripts of 3 MB', await time(look), {});
  const times = await race(
    {
      'look after one more turn': () => {
        appendFileSync(files[0], turn());
        return look();
      },
    },
    { rounds: 15 },
  );
  for (const [name, ms] of Object.entries(times)) report(`${name}, 200 hooks`, ms, { atMost: 100 });
});

/** Milliseconds from a click to the first frame in which the selector matches, or no longer does. */
const clickUntil = (locator, selector, isPresent = true) =>
  locator.evaluate(
    async (element, [selector, isPresent]) => {
      const started = performance.now();
      element.click();
      do await new Promise(requestAnimationFrame);
      while ((document.querySelector(selector) !== null) !== isPresent);
      return performance.now() - started;
    },
    [selector, isPresent],
  );

async function reportTyping(page, label) {
  await page.evaluate(() => {
    const frames = [];
    globalThis.typedFrames = frames;
    const note = (at) => globalThis.typedFrames === frames && frames.push(at) && requestAnimationFrame(note);
    requestAnimationFrame(note);
  });
  await page.keyboard.type('git status --short and a few more words to type', { delay: 80 });
  const frames = await page.evaluate(() => globalThis.typedFrames);
  const dropped = frames
    .slice(1)
    .reduce((sum, at, index) => sum + Math.max(0, Math.round((at - frames[index]) / FRAME_MS) - 1), 0);
  report(`typing in ${label}, dropped of ${frames.length + dropped}`, dropped, { unit: 'frames', atMost: 0 });
}

test.each([200, 1000])('the window with %i hooks', async (count) => {
  const sandbox = createSandbox();
  sandbox.write(sandbox.settingsFile, pretty(manyHooks(count)));
  const page = await openUi(sandbox, await startApp(sandbox), { view: 'hooks' });
  const button = (name) => page.getByRole('button', { name, exact: true }).last();
  const link = (name) => page.getByRole('navigation').getByText(name, { exact: true });
  const [opening, saving] = [[], []];
  await page.getByRole('listbox').waitFor();
  for (let round = 0; round < 9; round++) {
    await clickUntil(link('Settings'), '[role=listbox]', false);
    await page.waitForTimeout(300);
    opening.push(await clickUntil(link('Hooks'), '[role=listbox] [role=option]'));
    await button('More actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button('Review and save').click();
    await page.waitForTimeout(600);
    saving.push(await clickUntil(button('Save'), '[role=dialog]', false));
    await page.waitForTimeout(300);
  }
  report(`click to list, ${count} hooks`, median(opening), { atMost: 100 });
  report(`click to saved, ${count} hooks`, median(saving), { atMost: 100 });

  await page.getByRole('searchbox').click();
  await reportTyping(page, 'the filter');
  await page.getByRole('searchbox').fill('');
  await button('Edit').click();
  await page.getByRole('textbox', { name: 'Command' }).click();
  await reportTyping(page, 'the form');
  await button('Cancel').click();
  await page.getByRole('radio', { name: 'JSON' }).click();
  await page.getByText('"Bash"').first().click();
  await page.waitForTimeout(1000);
  await reportTyping(page, 'the JSON tab');
});
