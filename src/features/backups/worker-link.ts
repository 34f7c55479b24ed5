import type { Engine } from '../../core/engine';
import { type Jobs, JobWorker } from '../../core/job-worker';
import type { Invoke } from './jobs';
import { liveSessions } from './upkeep';

const IDLE_MS = 60_000;

/** The worker starts on demand, stays for as long as it watches a live session's project, and then exits. */
export function callsInWorker(engine: Engine): { invoke: Invoke; close(): Promise<void> } {
  const worker = new JobWorker<Jobs>('backups-worker', engine.store.locations, IDLE_MS, {
    onProgress: () => engine.changed('backups'),
    onIdle() {
      const { roots } = liveSessions(engine);
      if (roots.length === 0) worker.stop();
      else invoke('keepWatching', [roots]).catch(() => {});
    },
  });
  const invoke: Invoke = (name, parameters) => {
    worker.idleMs = name === 'keepWatching' ? 10 * IDLE_MS : IDLE_MS;
    return worker.run(name, ...(parameters as never[]));
  };
  return { invoke, close: () => worker.stop() };
}
