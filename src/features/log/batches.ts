import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Repeats a short write until it returns false. SQLite has no queue for its lock, only waiters that look again after
 * a few milliseconds, so the lock is left free for as long as each write took.
 */
export async function inBatches(write: () => boolean | Promise<boolean>): Promise<void> {
  for (let started = performance.now(); await write(); started = performance.now()) {
    await sleep(performance.now() - started);
  }
}
