import { chmodSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { foldersUp } from '../../../lib/system/folders';
import { onDisk, statOf } from '../paths';
import { PERMISSIONS } from '../read-bytes';

/** Windows has no such bit. */
const MAY_ENTER = process.platform === 'win32' ? 0 : constants.S_IXUSR;

/** Lets the owner enter the folders on the way to these paths, and write in the last. Returns the mode that each had. */
export function unlockFolders(paths: string[]): Map<string, number> {
  const modes = new Map<string, number>();
  const allow = (folder: string, wanted: number): void => {
    const mode = statOf(folder)?.mode;
    if (mode === undefined || (mode & wanted) === wanted) return;
    chmodSync(onDisk(folder), (mode & PERMISSIONS) | wanted);
    if (!modes.has(folder)) modes.set(folder, mode);
  };
  for (const parent of new Set(paths.map(dirname))) {
    try {
      let last: string | undefined;
      for (const folder of foldersUp(parent).reverse()) {
        if (!statOf(folder)?.isDirectory()) break;
        allow(folder, MAY_ENTER);
        last = folder;
      }
      if (last !== undefined) allow(last, constants.S_IWUSR);
    } catch {
      // It is someone else's. The write that follows says so.
    }
  }
  return modes;
}
