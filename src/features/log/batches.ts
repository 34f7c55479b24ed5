import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Runs the short writes of one long job. SQLite has no queue for its lock, only waiters that look again after a few
 * milliseconds, so the lock is left free for as long as each write took. Preparing the next write counts as that rest.
 */
export function pacedWriter(): <T>(write: () => T) => Promise<T> {
  let restedAt = 0;
  return async (write) => {
    await sleep(Math.max(0, restedAt - performance.now()));
    const started = performance.now();
    const result = write();
    restedAt = 2 * performance.now() - started;
    return result;
  };
}

/** Repeats a short write until it returns false. */
export async function inBatches(write: () => boolean): Promise<void> {
  const paced = pacedWriter();
  while (await paced(write));
}
