import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Sweeper } from '../../src/features/backups/capture/sweeper';
import { Vault } from '../../src/features/backups/store/vault';
import { watchSettings } from '../../src/features/hooks/settings-watch';
import { Store } from '../../src/store/store';
import { createSandbox } from '../support/sandbox';

const { watched, kernel } = vi.hoisted(() => ({ watched: new Set(), kernel: { watches: 0 } }));

vi.mock('../../src/lib/system/watch-file', async (original) => {
  const real = await original();
  const watchFile = (path, ...listeners) => {
    const stop = real.watchFile(path, ...listeners);
    watched.add(path);
    return () => {
      watched.delete(path);
      return stop();
    };
  };
  return { ...real, watchFile };
});

vi.mock('node:fs', async (original) => {
  const real = await original();
  const readFileSync = (path, ...options) =>
    path === '/proc/sys/fs/inotify/max_user_watches' ? `${kernel.watches}\n` : real.readFileSync(path, ...options);
  return { ...real, readFileSync };
});

test('a thirteenth project ends the watch on the one that was used longest ago', () => {
  const sandbox = createSandbox();
  const engine = sandbox.engine('serve');
  const folders = Array.from({ length: 13 }, (_, index) => join(sandbox.home, `project-${index}`));
  const unwatched = () => folders.filter((folder) => !watched.has(join(folder, '.claude/settings.json')));
  for (const folder of folders) {
    mkdirSync(folder);
    watchSettings(engine, folder);
  }
  expect(unwatched()).toEqual([folders[0]]);
  watchSettings(engine, folders[0]);
  expect(unwatched()).toEqual([folders[1]]);
});

test.each([
  [8, process.platform === 'linux'],
  [6, false],
])(
  'with %i inotify watches, four folders are watched: %s. A new file is found either way',
  async (watches, isWatching) => {
    kernel.watches = watches;
    const sandbox = createSandbox();
    for (const folder of ['a', 'b', 'c']) sandbox.write(`${folder}/old.txt`, 'old');
    const vault = new Vault(new Store(sandbox.locations));
    const sweeper = new Sweeper(vault, { onEvent() {}, onLoss() {} });
    sweeper.active.add(sandbox.project);
    sandbox.onCleanup(async () => {
      await sweeper.watchOnly([]);
      vault.db.close();
    });
    const entries = () => vault.db.get('SELECT count(*) AS count FROM entries').count;
    expect(await sweeper.sweep(sandbox.project)).toMatchObject({ status: 'ready' });
    expect(sweeper.isWatching(sandbox.project)).toBe(isWatching);

    const before = entries();
    sandbox.write('c/new.txt', 'new');
    await sweeper.sweep(sandbox.project);
    expect(entries()).toBe(before + 1);
  },
);
