import { statSync } from 'node:fs';
import type { Engine } from '../../core/engine';
import { perEngine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import type { Jobs } from '../../core/job-worker';
import { JobWorker } from '../../core/job-worker';
import { liveSessions } from '../../core/sessions';
import { readState, writeState } from '../../store/state';
import type { LiveSessions } from './cleaning';
import { backupsSection } from './settings';
import { MB } from './sizes';
import { vaultFile } from './store/vault-file';

const CLEANED_AT = 'backups.cleanedAt';
const CLEAN_EVERY_MS = 6 * 3_600_000;
const CLEAN_WHEN_FULL_EVERY_MS = 5 * 60_000;

/** `roots[i]` is the project of `ids[i]`. */
export function sessionsInUse({ store: { db } }: Engine): LiveSessions {
  const live = liveSessions(db);
  return { ids: live.map(({ id }) => id), roots: live.map(({ project }) => project) };
}

/** Cleaning runs long statements, so it has a thread apart from the one that calls wait for. */
const cleanerOf = perEngine((engine) => new JobWorker<Jobs>(engine, 'backups-worker', 0));

export function cleanIfDue(engine: Engine): void {
  const { db, config, locations } = engine.store;
  const size = statSync(vaultFile(locations.data), { throwIfNoEntry: false })?.size;
  if (size === undefined || engine.writes.isBehind) return;
  const last = readState<number>(db, CLEANED_AT);
  const isFull = size > config.read(backupsSection).maxTotalMb * MB;
  const isDue =
    last === undefined ? isFull : Math.abs(Date.now() - last) > (isFull ? CLEAN_WHEN_FULL_EVERY_MS : CLEAN_EVERY_MS);
  if (isDue || last === undefined) engine.writes.add(() => writeState(engine.store.db, CLEANED_AT, Date.now()));
  if (!isDue) return;
  cleanerOf(engine)
    .run('clean', sessionsInUse(engine) as never)
    .then(
      () => engine.changed('backups'),
      (error) => reportFault(engine, 'cleaning backups', error),
    );
}
