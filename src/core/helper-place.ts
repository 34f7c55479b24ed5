import { relative, sep } from 'node:path';
import type { HelperPlace } from '../agents/claude/own-handlers';
import { isWithin } from '../lib/system/folders';
import { findGitBash } from '../lib/system/git-bash';
import type { Locations } from '../store/locations';

export function helperPlace({ home, data }: Locations): HelperPlace {
  const fromHome = relative(home, data);
  const underHome = fromHome !== '' && isWithin(data, home);
  return {
    shell: process.platform === 'win32' && !findGitBash(process.env) ? 'powershell' : 'bash',
    folder: (underHome ? fromHome : data).replaceAll(sep, '/'),
    underHome,
  };
}
