/** What git prints, or undefined if it fails. For reading only: a repository's `core.fsmonitor` would name a program to run. */
export async function readGit(cwd: string, words: string[], timeout = 0): Promise<Buffer | undefined> {
  const { execFile } = await import('node:child_process');
  // Given a bare name, Windows would run a git.exe that lies in the project.
  const program =
    process.platform === 'win32'
      ? (await import('./programs')).findProgram('git', { PATH: process.env.PATH ?? '' })
      : 'git';
  if (program === undefined) return undefined;
  const options = { cwd, timeout, encoding: 'buffer', maxBuffer: 2 ** 30, windowsHide: true } as const;
  return new Promise((done) => {
    execFile(program, ['-c', 'core.fsmonitor=false', ...words], options, (error, output) =>
      done(error ? undefined : output),
    );
  });
}
