import { execFile } from 'node:child_process';
import { findProgram } from './programs';

/** What git prints, or undefined if it fails. For reading only: a repository's `core.fsmonitor` would name a program to run. */
export async function readGit(
  cwd: string,
  words: string[],
  timeout = 0,
  env = process.env,
): Promise<Buffer | undefined> {
  // Given a bare name, Windows would run a git.exe that lies in the project.
  const program = findProgram('git', { PATH: env.PATH ?? '' });
  if (program === undefined) return undefined;
  const options = { cwd, env, timeout, encoding: 'buffer', maxBuffer: 2 ** 30, windowsHide: true } as const;
  return new Promise((done) => {
    execFile(program, ['-c', 'core.fsmonitor=false', ...words], options, (error, output) =>
      done(error ? undefined : output),
    );
  });
}
