import { realpathSync } from 'node:fs';

/** With symlinks resolved, and spelled as the disk spells it. Undefined if it is missing or cannot be looked at. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** The same, or else the path as it was given. */
export const realPath = (path: string): string => realPathOf(path) ?? path;
