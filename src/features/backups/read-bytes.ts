import { chmodSync, closeSync, constants, openSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { codeOf } from '../../lib/text/problem';
import { onDisk } from './paths';

export const PERMISSIONS = 0o7777;

/** Whatever has taken the file's place since it was looked at is neither followed nor waited for. */
const openToRead = (path: string): number =>
  openSync(onDisk(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);

function readAndClose(file: number): Buffer {
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

/** A file's contents, or a symlink's target. */
export function readBytes(path: string, stats: Stats): Buffer {
  return stats.isSymbolicLink() ? readlinkSync(onDisk(path), 'buffer') : readAndClose(openToRead(path));
}

/** Also opens a file that its owner has made unreadable. That changes its mode for a moment, so only restores do it. */
export function readBytesUnlocking(path: string, stats: Stats): Buffer {
  try {
    return readBytes(path, stats);
  } catch (error) {
    if (codeOf(error) !== 'EACCES' || stats.uid !== process.geteuid?.()) throw error;
  }
  const mode = stats.mode & PERMISSIONS;
  chmodSync(onDisk(path), mode | constants.S_IRUSR);
  let file: number;
  try {
    file = openToRead(path);
  } finally {
    chmodSync(onDisk(path), mode);
  }
  return readAndClose(file);
}
