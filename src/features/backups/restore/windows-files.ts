import { chmodSync, constants, renameSync, symlinkSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Problem } from '../../../lib/text/problem';
import { onDisk, statOf } from '../paths';
import { PERMISSIONS } from '../read-bytes';

/** Once these have passed in vain, the other files of that restore get only the first two. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1000];

/** A folder is not empty for as long as a file that was removed from it is open. */
const REFUSALS = ['EPERM', 'EBUSY', 'EACCES', 'ENOTEMPTY'];

const isRefusal = (error: unknown): boolean => process.platform === 'win32' && REFUSALS.includes(codeOf(error) ?? '');

/** Windows neither replaces nor removes a file that is open, and virus scanners and indexers open every new one. */
export function patientRunner(): (work: () => void) => Promise<void> {
  let hasWaitedInVain = false;
  return async (work) => {
    for (const pause of [...(hasWaitedInVain ? PAUSES_MS.slice(0, 2) : PAUSES_MS), 0]) {
      try {
        return work();
      } catch (error) {
        if (!isRefusal(error)) throw error;
      }
      await sleep(pause);
    }
    hasWaitedInVain = true;
    throw new Problem(
      'another program has it open, or you may not change it; close that program and try again',
      '它正被其他程序打开，或你无权更改它；请关闭该程序后重试',
    );
  };
}

/** A rename that also replaces a file with Windows' read-only attribute. */
export function replaceFile(draft: string | Buffer, path: string): void {
  const old = process.platform === 'win32' ? statOf(path) : undefined;
  const readOnlyMode = old?.isFile() && !(old.mode & constants.S_IWUSR) ? old.mode & PERMISSIONS : undefined;
  if (readOnlyMode !== undefined) chmodSync(onDisk(path), readOnlyMode | constants.S_IWUSR);
  try {
    renameSync(draft, onDisk(path));
  } catch (error) {
    if (readOnlyMode !== undefined) chmodSync(onDisk(path), readOnlyMode);
    throw error;
  }
}

/** A symlink needs a privilege on Windows. A junction does not, and Node reads one as a link to a folder's whole path. */
export function makeLink(target: Buffer, link: string | Buffer): void {
  try {
    symlinkSync(target, link);
  } catch (error) {
    if (process.platform !== 'win32' || codeOf(error) !== 'EPERM') throw error;
    const place = target.toString();
    if (!isAbsolute(place) || !statOf(place)?.isDirectory()) {
      throw new Problem(
        'it is a symlink, which Windows only lets you make in Developer Mode or as an administrator',
        '它是符号链接，Windows 只允许在开发者模式下或以管理员身份创建',
      );
    }
    symlinkSync(place, link, 'junction');
  }
}
