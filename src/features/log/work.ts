import type { ToolCall } from '../../agents/claude/payload';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import { JobWorker } from '../../core/job-worker';
import { deleteNotices } from '../../core/notice-history';
import { forgetCommands } from '../backups/links';
import { deleteHits } from '../guard/hits';
import type { LogJobs } from './jobs';
import type { LogKind, LogTarget } from './types';
import { isUpkeepDue, retentionOf } from './upkeep';

/** Three threads, so that typing a search waits neither for the chart nor for an export. */
export const logWorkers = perEngine((engine) => {
  const worker = (idleMs: number): JobWorker<LogJobs> => new JobWorker('log-worker', engine.store.locations, idleMs);
  const workers = {
    search: worker(120_000),
    chart: worker(30_000),
    bulk: worker(2_000),
  };
  engine.onClose(async () => void (await Promise.all(Object.values(workers).map((worker) => worker.stop()))));
  return workers;
});

export function recordInWorker(engine: Engine, delivery: Delivery, tool: ToolCall, kind: LogKind): Promise<void> {
  const { id, at, event, payload, cwd, project, reply, stopReasons, answeredBy } = delivery;
  const call = { id, at, event, payload, cwd, project, reply, stopReasons, answeredBy };
  return logWorkers(engine).bulk.run('recordCall', call, tool, kind);
}

const upkeep = perEngine(() => ({ isRunning: false }));

/** Expires and indexes entries in the background, if there are any to. */
export function startUpkeep(engine: Engine): void {
  const state = upkeep(engine);
  const retentionDays = retentionOf(engine.store.config);
  if (state.isRunning || !isUpkeepDue(engine.store.db, retentionDays)) return;
  state.isRunning = true;
  logWorkers(engine)
    .bulk.run('upkeep', retentionDays)
    .catch((error: unknown) => reportFault(engine, 'log upkeep', error))
    .finally(() => {
      state.isRunning = false;
      engine.changed('log');
    });
}

/** Returns the number of entries deleted. The Inbox, the guard and backups quote commands too, and forget them. */
export async function deleteFromLog(engine: Engine, target: LogTarget): Promise<number> {
  try {
    if ('whole' in target) {
      for (const forget of [deleteNotices, deleteHits]) forget(engine.store.db, target.whole);
      await forgetCommands(engine, target.whole);
    }
    const { count, useIds } = await logWorkers(engine).bulk.run('deleteTarget', target);
    if (useIds.length > 0) await forgetCommands(engine, { useIds });
    return count;
  } finally {
    for (const topic of ['inbox', 'guard', 'log'] as const) engine.changed(topic);
  }
}
