import { execFile } from 'node:child_process';

interface Options {
  input?: string;
  timeout?: number;
  env?: NodeJS.ProcessEnv;
}

/** Runs a program without a shell and gives its trimmed output. `env` adds to this process's environment. */
export function outputOf(
  program: string,
  args: string[],
  { input, timeout = 5_000, env }: Options = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout, maxBuffer: 2 ** 24, env: { ...process.env, ...env }, windowsHide: true };
    const child = execFile(program, args, options, (error, output) => (error ? reject(error) : resolve(output.trim())));
    child.stdin?.on('error', () => {}).end(input);
  });
}
