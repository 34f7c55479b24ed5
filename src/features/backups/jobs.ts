import type { JobServer } from '../../core/job-worker';
import type { Store } from '../../store/store';
import { createHistoryJobs } from './history-service';
import { type CaptureService, createCaptureService } from './service';

export type BackupJobs = CaptureService['jobs'] & ReturnType<typeof createHistoryJobs>;

/** Runs the jobs on this thread. The database is opened for the first of them. */
export function serveBackupJobs(store: Store, onProgress?: () => void): JobServer {
  let open: { service: CaptureService; jobs: Record<string, (...input: never[]) => unknown> } | undefined;
  return {
    async invoke(name, input) {
      // The database was found damaged and set aside, or the data folder was deleted.
      if (open && !open.service.vault.db.isCurrent) {
        const closing = open.service.close();
        open = undefined;
        await closing;
      }
      if (!open) {
        const service = createCaptureService(store, onProgress);
        open = { service, jobs: { ...service.jobs, ...createHistoryJobs(service) } };
      }
      return open.jobs[name]?.(...input);
    },
    close: () => open?.service.close(),
  };
}
