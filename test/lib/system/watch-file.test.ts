import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readUserFile } from '../../../src/lib/system/user-file';
import { watchFile } from '../../../src/lib/system/watch-file';
import { createSandbox } from '../../support/sandbox';

test('a file is followed through creation, atomic saves, symlinks and the loss of its folder', async () => {
  const sandbox = createSandbox();
  const path = join(sandbox.project, 'not/yet/settings.json');
  let seen = 'nothing yet';
  sandbox.onCleanup(watchFile(path, () => (seen = readUserFile(path)), expect.fail));
  const replace = (target, content) => renameSync(sandbox.write(`${target}.tmp`, content), target);
  const real = sandbox.write('dotfiles/real.json', 'linked');
  const steps = [
    [null, () => {}],
    ['created', () => sandbox.write(path, 'created')],
    ['replaced', () => replace(path, 'replaced')],
    ['in place', () => sandbox.write(path, 'in place')],
    ['linked', () => [symlinkSync(real, `${path}.tmp`), renameSync(`${path}.tmp`, path)]],
    ['target replaced', () => replace(real, 'target replaced')],
    [null, () => rmSync(dirname(path), { recursive: true })],
    ['back', () => sandbox.write(path, 'back')],
  ];
  for (const [expected, act] of steps) {
    act();
    await expect.poll(() => seen, { timeout: 5_000 }).toBe(expected);
    // Long enough for the watcher's own start-up check to be over, so that the next change must be noticed.
    await sleep(200);
  }
});
