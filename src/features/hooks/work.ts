import { type Engine, perEngine } from '../../core/engine';
import { type JobInput, type JobOutput, type Jobs, JobWorker } from '../../core/job-worker';
import type { HOOK_JOBS } from './jobs';

type HookJobs = typeof HOOK_JOBS;

/** Long enough that the doctor stays warm while a person reads and thinks. */
const IDLE_MS = 120_000;

const workerOf = perEngine((engine) => {
  const worker = new JobWorker<HookJobs>('hooks-worker', engine.store.locations, IDLE_MS);
  engine.onClose(() => worker.stop());
  return worker;
});

/** In a live engine the job runs on another thread, so that no settings file can hold up a hook's reply. */
export async function hooksJob<Name extends keyof HookJobs>(
  engine: Engine,
  name: Name,
  ...input: JobInput<HookJobs[Name]>
): Promise<JobOutput<HookJobs[Name]>> {
  if (engine.isLive) return workerOf(engine).run(name, ...input);
  const job: Jobs[string] = (await import('./jobs')).HOOK_JOBS[name];
  return (await job(engine.store, ...(input as unknown[] as never[]))) as JobOutput<HookJobs[Name]>;
}
