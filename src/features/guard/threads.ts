import { type Engine, perEngine } from '../../core/engine';
import { JobWorker } from '../../core/job-worker';
import type { GuardJobs } from './jobs';

type Thread = JobWorker<GuardJobs>;

const IDLE_MS = 20_000;
/** Each may hold the tree of a whole large command, so memory sets the number. */
const MAX_THREADS = 4;

const createThread = (engine: Engine): Thread => new JobWorker(engine, 'guard-worker', IDLE_MS);

export const replayThread = perEngine(createThread);

const readers = perEngine((engine) =>
  Array.from({ length: MAX_THREADS }, () => ({ thread: createThread(engine), jobs: 0 })),
);

/** Gives a long reading the least busy thread, so that it does not wait for another session's either. */
export async function onFreeThread<T>(engine: Engine, work: (thread: Thread) => Promise<T>): Promise<T> {
  const reader = readers(engine).reduce((best, other) => (other.jobs < best.jobs ? other : best));
  reader.jobs++;
  try {
    return await work(reader.thread);
  } finally {
    reader.jobs--;
  }
}
