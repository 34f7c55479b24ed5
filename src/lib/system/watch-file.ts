import { existsSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { linkChain } from './user-file';

/** Long enough for an editor's save to finish, and for the events that chokidar throttles. */
const SETTLE_MS = 80;

function existingFolderOf(path: string): string {
  const folder = dirname(path);
  return existsSync(folder) || folder === path ? folder : existingFolderOf(folder);
}

/**
 * Calls back when a file may have changed: written, replaced, created with its folders, deleted, or reached through
 * a changed symlink. Calls repeat, so compare contents. Returns a function that stops.
 */
export function watchFile(path: string, onChange: () => void, onError: (error: unknown) => void): () => Promise<void> {
  let watcher: FSWatcher | undefined;
  let watched = '';
  let timer: NodeJS.Timeout | undefined;

  const settle = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      try {
        aim();
        onChange();
      } catch (error) {
        onError(error);
      }
    }, SETTLE_MS);
  };

  const aim = (): void => {
    const files = [...new Set(linkChain(path))];
    const folders = files.map(existingFolderOf);
    if (watched === JSON.stringify([files, folders])) return;
    watched = JSON.stringify([files, folders]);
    const isOnTheWay = (candidate: string): boolean => files.some((file) => (file + sep).startsWith(candidate + sep));
    watcher?.close();
    watcher = watch(folders, { depth: 0, ignoreInitial: true, ignored: (candidate) => !isOnTheWay(resolve(candidate)) })
      .on('all', settle)
      // Covers a change made while the watcher was starting.
      .on('ready', settle)
      .on('error', onError);
  };

  aim();
  return async () => {
    clearTimeout(timer);
    await watcher?.close();
  };
}
