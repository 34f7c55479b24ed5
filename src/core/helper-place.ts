import { join, relative, sep } from 'node:path';
import { isWithin } from '../lib/system/folders';
import { findGitBash } from '../lib/system/git-bash';
import type { Locations } from '../store/locations';
import type { HelperPlace, HelperShell } from './helper-names';
import { HELPER_NAME } from './helper-names';

export const helperFile = (data: string, shell: HelperShell): string => join(data, HELPER_NAME[shell]);

export function helperPlace({ home, data }: Locations): HelperPlace {
  const fromHome = relative(home, data);
  const underHome = fromHome !== '' && isWithin(data, home);
  return {
    shell: process.platform === 'win32' && !findGitBash(process.env) ? 'powershell' : 'bash',
    folder: (underHome ? fromHome : data).replaceAll(sep, '/'),
    underHome,
    ...(process.platform === 'win32' && { isWindows: true }),
  };
}
