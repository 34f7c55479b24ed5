import { runProgram } from './run-program';

interface Options {
  input?: string;
  timeout?: number;
  env?: NodeJS.ProcessEnv;
}

/** A program's trimmed output. Rejects if it fails. `env` adds to this process's environment. */
export async function outputOf(
  program: string,
  args: string[],
  { input, timeout = 5_000, env }: Options = {},
): Promise<string> {
  const options = { input, timeoutMs: timeout, env: { ...process.env, ...env }, detached: false };
  const { code, stdout, stderr, error } = await runProgram(program, args, options);
  if (code !== 0) throw error ?? new Error(`${program} ended with exit code ${code}. ${stderr}`.trim());
  return stdout.trim();
}
