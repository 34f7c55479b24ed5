import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, sep } from 'node:path';
import type { Locations } from '../../../store/locations';
import type { HelperPlace } from './handlers';

/** Where the client may find Git Bash: by this variable, beside the `git` on PATH, or in its usual folder. */
export function findGitBash(env: NodeJS.ProcessEnv): string | undefined {
  const besideGit = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => existsSync(join(folder, 'git.exe')))
    .map((folder) => join(folder, '..', 'bin', 'bash.exe'));
  const usual = join(env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'bin', 'bash.exe');
  return [env.CLAUDE_CODE_GIT_BASH_PATH ?? '', ...besideGit, usual].find((path) => existsSync(path));
}

export function helperPlace({ home, data }: Locations): HelperPlace {
  const fromHome = relative(home, data);
  const underHome = fromHome !== '' && fromHome.split(sep)[0] !== '..' && !isAbsolute(fromHome);
  return {
    shell: process.platform === 'win32' && !findGitBash(process.env) ? 'powershell' : 'bash',
    folder: (underHome ? fromHome : data).replaceAll(sep, '/'),
    underHome,
  };
}
