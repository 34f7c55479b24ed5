import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gitFolder } from '../../../store/projects';

const HEADER_BYTES = 12;
/** An entry's times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const MODE_AT = 24;
const SUBMODULE = 0o160000;
const ASSUMED_UNCHANGED = 0x8000;
const HAS_MORE_FLAGS = 0x4000;

/**
 * Whether a file is marked with `update-index --assume-unchanged`. `git status` hides the changes of such a file, and a
 * checkout overwrites them. The index is read here because a second git process would double the verdict's time.
 * Where submodules count, each may hide changes too.
 */
export function hidesChanges(index: Buffer, hashBytes: number, withSubmodules: boolean): boolean {
  if (index.length < HEADER_BYTES) return false;
  const version = index.readUInt32BE(4);
  let start = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    if (at + 2 > index.length) return true;
    const flags = index.readUInt16BE(at);
    if (flags & ASSUMED_UNCHANGED) return true;
    if (withSubmodules && index.readUInt32BE(start + MODE_AT) === SUBMODULE) return true;
    at += flags & HAS_MORE_FLAGS ? 4 : 2;
    // In version 4, a number of varying length comes before the name, and no padding after it.
    if (version === 4) while ((index[at++] ?? 0) & 0x80);
    while (index[at]) at++;
    start = version === 4 ? at + 1 : start + ((at - start + 8) & ~7);
  }
  return false;
}

export const readIndex = (root: string): Promise<Buffer> =>
  readFile(join(gitFolder(root), 'index')).catch(() => Buffer.of());
