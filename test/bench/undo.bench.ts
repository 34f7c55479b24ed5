import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backupRig, commitAll, shell } from '../support/backups';
import { openUi } from '../support/browser';
import { startApp } from '../support/served-app';
import { fill } from './support/large-project';
import { median, report, time } from './support/measure';

const SESSION = { kind: 'session', sessionId: 'session-1' };
const EDIT_ALL = "find . -name .git -prune -o -type f -exec sed -i '1i // changed' {} +";

test('the preview of 2,000 changed files', async () => {
  const rig = backupRig('exact');
  const { sandbox } = rig;
  fill(sandbox.project, 2000);
  commitAll(sandbox);
  await rig.claude.bash(EDIT_ALL);
  const page = await openUi(sandbox, await startApp(sandbox), { view: 'backups' });
  const opener = page.getByRole('button', { name: 'Undo prompt…' });
  await opener.waitFor();
  const opens = [];
  for (let round = 0; round < 5; round++) {
    if (round > 0) await page.keyboard.press('Escape');
    const open = async (button) => {
      const started = performance.now();
      button.click();
      while (!document.querySelector('[role=dialog] [data-index="1"]')) await new Promise(requestAnimationFrame);
      return performance.now() - started;
    };
    opens.push(await opener.evaluate(open));
  }
  await page.getByRole('button', { name: 'Undo 2,000 changes' }).waitFor();
  report('undo: the preview of 2,000 files opens, the first time', opens[0], { atMost: 500 });
  report('undo: the same, median', median(opens), { atMost: 500 });
  const frames = await page.locator('[role=dialog] [data-index="1"]').evaluate(async (row) => {
    const list = row.parentElement.parentElement;
    const times = [];
    for (let frame = 0; frame <= 120; frame++) {
      list.scrollTop += 60;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((at, frame) => at - times[frame]);
  });
  report('undo: frames dropped of 120 while it scrolls', frames.filter((ms) => ms > 25).length, {
    unit: 'frames',
    atMost: 0,
  });
});

test('a checkout that changes 10,000 files', async () => {
  const rig = Object.assign(backupRig('exact'), { waitsForFollowUp: false, letsTimePass: false });
  const { sandbox, claude } = rig;
  fill(sandbox.project, 10_000);
  commitAll(sandbox);
  shell(
    sandbox,
    `git config gc.auto 0; git checkout -qb other; ${EDIT_ALL}; git commit -qam other; git checkout -q main`,
  );
  await rig.think();
  const [checkouts, delays, settlings] = [[], [], []];
  for (const branch of ['other', 'main', 'other']) {
    const command = `git checkout -q ${branch}`;
    const call = await claude.start('Bash', { command });
    checkouts.push(await time(() => shell(sandbox, command)));
    delays.push(
      await time(async () => [await call.end({ duration_ms: checkouts.at(-1) }), await claude.script('true')]),
    );
    settlings.push(await time(() => rig.changes()));
  }
  expect(await rig.preview()).toEqual([]);
  for (const [at, name] of ['new contents', 'known contents', 'known contents again'].entries())
    report(`undo: the next command after a checkout of 10,000 files, ${name}`, delays[at], {
      reference: checkouts[at],
      against: 'the checkout',
      atMost: 1,
    });
  report('undo: saving and sorting those files in the background, at worst', Math.max(...settlings));
});

test('a log of 45 MB that grows during 15 commands', async () => {
  const rig = backupRig('exact', { 'a.txt': 'a', 'dev.log': 'GET /index.html 200 12 ms\n'.repeat(1_815_000) });
  const grow = () => appendFileSync(join(rig.sandbox.project, 'dev.log'), 'GET / 200\n');
  await rig.think();
  const commands = [];
  for (let round = 0; round < 15; round++)
    commands.push(
      await time(() =>
        rig.claude.run('Bash', { command: 'npm test' }, () => [grow(), rig.sandbox.write('a.txt', `${round}`)]),
      ),
    );
  report('undo: a command beside a growing log of 45 MB', median(commands));
  const [preview, write] = await Promise.all([
    time(async () => expect((await rig.call('preview', SESSION)).items).toHaveLength(1)),
    time(() => rig.session('other').write('../elsewhere/b.txt', 'b')),
  ]);
  report('undo: its preview', preview, { atMost: 1000 });
  report("undo: another session's Write meanwhile", write);
});
