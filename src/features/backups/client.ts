import type { Engine } from '../../core/engine';
import { perEngine } from '../../core/engine';
import type { Jobs } from '../../core/job-worker';
import { JobWorker } from '../../core/job-worker';
import { liveSessions } from '../../core/sessions';
import type { BackupJobs } from './jobs';
import { loadParcel, usesParcel } from './parcel';
import { cleanIfOverflowing } from './upkeep';

const IDLE_MS = 60_000;

/** The worker starts on demand, stays for as long as it watches a live session's project, and then exits. */
const workerOf = perEngine((engine) => {
  // Unless this thread holds the module too, it cannot be loaded again once the first worker has ended.
  if (engine.host !== 'command' && usesParcel()) loadParcel();
  const worker: JobWorker<Jobs> = new JobWorker(engine, 'backups-worker', IDLE_MS, {
    onProgress() {
      engine.changed('backups');
      cleanIfOverflowing(engine);
    },
    onIdle() {
      const roots = liveSessions(engine.store.db).map(({ project }) => project);
      if (roots.length === 0) worker.stop();
      else runBackupJob(engine, 'keepWatching', roots).catch(() => {});
    },
  });
  return worker;
});

/** The one way to the backups. Scans, hashing and searches run on their own thread, and never hold up a reply. */
export function runBackupJob<Name extends keyof BackupJobs>(
  engine: Engine,
  name: Name,
  ...input: Parameters<BackupJobs[Name]>
): Promise<Awaited<ReturnType<BackupJobs[Name]>>> {
  return workerOf(engine).run(name, ...(input as never[])) as never;
}
