import { setTimeout as sleep } from 'node:timers/promises';

const LOGIN_SHELL_WAIT_MS = 3_000;

let asked: Promise<NodeJS.ProcessEnv> | undefined;

/** What the person's shell sets, which an app started from the Dock lacks. Empty while the shell fails or hangs. */
export async function loginEnvironment(): Promise<NodeJS.ProcessEnv> {
  const { shellEnv } = await import('shell-env');
  asked ??= shellEnv().catch(() => ({}));
  return Promise.race([asked, sleep(LOGIN_SHELL_WAIT_MS, {}, { ref: false })]);
}
