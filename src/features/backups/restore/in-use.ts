import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readlinkSync } from 'node:fs';
import { codeOf } from '../../../lib/text/problem';
import { namesIn, onDisk, statOf } from '../paths';

/** libuv's UV_FS_O_EXLOCK: Windows refuses to open the file if anyone else has. */
const EXCLUSIVE = 0x10000000;

function isOpenOnWindows(path: string): boolean {
  try {
    closeSync(openSync(onDisk(path), EXCLUSIVE));
    return false;
  } catch (error) {
    return codeOf(error) === 'EBUSY';
  }
}

function openFilesOf(pid: string): string[] {
  return (namesIn(`/proc/${pid}/fd`) ?? []).flatMap((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
    } catch {
      return [];
    }
  });
}

/** Whether a process has one of the files open. */
export function isInUse(paths: string[]): boolean {
  const existing = paths.filter((path) => statOf(path));
  if (existing.length === 0) return false;
  if (process.platform === 'win32') return existing.some(isOpenOnWindows);
  if (process.platform !== 'linux')
    return Boolean(spawnSync('/usr/sbin/lsof', ['-t', '--', ...existing]).stdout?.length);
  const pids = (namesIn('/proc') ?? []).filter((name) => /^\d+$/.test(name));
  return pids.some((pid) => openFilesOf(pid).some((path) => existing.includes(path)));
}
