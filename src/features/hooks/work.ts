import { perEngine } from '../../core/engine';
import { JobWorker } from '../../core/job-worker';
import type { HOOK_JOBS } from './jobs';
import type { RUN_JOBS } from './runs/history';

/** Long enough that the doctor stays warm while a person reads and thinks. */
const IDLE_MS = 120_000;

/** On another thread, so that no settings file can hold up a hook's reply. */
export const hooksWorker = perEngine((engine) => new JobWorker<typeof HOOK_JOBS>(engine, 'hooks-worker', IDLE_MS));

/** A thread apart, so that no save waits for transcripts. Its places in them are forgotten when it ends. */
export const runsWorker = perEngine((engine) => new JobWorker<typeof RUN_JOBS>(engine, 'hooks-worker', IDLE_MS));
