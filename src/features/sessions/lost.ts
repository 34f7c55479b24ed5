// A client that is killed sends no event. If it was in the middle of a turn, its session has failed.
import type { Engine } from '../../core/engine';
import { busyIds, readRows, type SessionRow } from './rows';
import { OWN_PROCESS_SPACE, readSource } from './source';
import { isBusy } from './types';

/** The process id of a client in another container says nothing here. */
function isWatchable({ pid, source }: SessionRow): boolean {
  return pid !== null && readSource(source).processSpace === OWN_PROCESS_SPACE;
}

export const wasCutOff = (row: SessionRow): boolean => row.isLost === 1 && isBusy(row.status) && isWatchable(row);

/** The processes whose death would be a failure that is not recorded yet. */
export const busyProcesses = ({ store: { db } }: Engine): number[] =>
  readRows(db, busyIds(db))
    .filter((row) => isWatchable(row) && (row.endedAt === null || row.isLost === 1))
    .flatMap(({ pid }) => pid ?? []);
