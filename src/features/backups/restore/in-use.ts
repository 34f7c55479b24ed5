import { spawnSync } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import { namesIn, statOf } from '../paths';

function openFilesOf(pid: string): string[] {
  return (namesIn(`/proc/${pid}/fd`) ?? []).flatMap((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
    } catch {
      return [];
    }
  });
}

/** Whether a process has one of the files open. Windows needs no check: it refuses to replace an open database. */
export function isInUse(paths: string[]): boolean {
  const existing = paths.filter((path) => statOf(path));
  if (existing.length === 0 || process.platform === 'win32') return false;
  if (process.platform !== 'linux') return Boolean(spawnSync('lsof', ['-t', '--', ...existing]).stdout?.length);
  const pids = (namesIn('/proc') ?? []).filter((name) => /^\d+$/.test(name));
  return pids.some((pid) => openFilesOf(pid).some((path) => existing.includes(path)));
}
