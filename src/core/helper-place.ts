import { join, relative, sep } from 'node:path';
import { isWithin } from '../lib/system/folders';
import { findGitBash } from '../lib/system/git-bash';
import type { Locations } from '../store/locations';

export type HelperShell = 'bash' | 'powershell';

export const HELPER_NAME: Record<HelperShell, string> = { bash: 'hooktray-hook.sh', powershell: 'hooktray-hook.cmd' };

export interface HelperPlace {
  shell: HelperShell;
  /** With forward slashes. */
  folder: string;
  /** Whether `folder` is relative to the home folder, which lets synced dotfiles work on another machine. */
  underHome: boolean;
}

export const helperFile = (data: string, shell: HelperShell): string => join(data, HELPER_NAME[shell]);

export function helperPlace({ home, data }: Locations): HelperPlace {
  const fromHome = relative(home, data);
  const underHome = fromHome !== '' && isWithin(data, home);
  return {
    shell: process.platform === 'win32' && !findGitBash(process.env) ? 'powershell' : 'bash',
    folder: (underHome ? fromHome : data).replaceAll(sep, '/'),
    underHome,
  };
}
