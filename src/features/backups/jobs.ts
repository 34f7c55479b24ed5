import type { Store } from '../../store/store';
import type { createHistoryCalls } from './history-service';
import type { CaptureService } from './service';

export type BackupJobs = CaptureService['calls'] & ReturnType<typeof createHistoryCalls>;
export type Invoke = (name: keyof BackupJobs, parameters: unknown[]) => Promise<unknown>;

/** The calls on this very thread. Each half of them is loaded when it is first needed. */
export function callsHere(store: Store, isLive: boolean, onProgress?: () => void): { invoke: Invoke; close(): void } {
  let service: CaptureService | undefined;
  let history: Partial<BackupJobs> | undefined;
  const close = (): void => {
    service?.close();
    [service, history] = [undefined, undefined];
  };
  return {
    async invoke(name, parameters) {
      const { createCaptureService } = await import('./service');
      // The database was found damaged and set aside, or the data folder was deleted.
      if (service && !service.vault.db.isCurrent) close();
      service ??= createCaptureService(store, isLive, onProgress);
      if (!(name in service.calls)) {
        const { createHistoryCalls } = await import('./history-service');
        history ??= createHistoryCalls(service);
      }
      const calls = { ...service.calls, ...history } as Record<string, (...parameters: unknown[]) => unknown>;
      return calls[name]?.(...parameters);
    },
    close,
  };
}
