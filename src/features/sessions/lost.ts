// A client that is killed sends no event. If it was in the middle of a turn, its session has failed.
import type { Engine } from '../../core/engine';
import { busyIds, readRows, type SessionRow } from './rows';
import { ownProcessSpace, type TerminalAddress } from './terminal/address';
import { isBusy } from './types';

/** The process id of a client in another container says nothing here. */
function isWatchable({ pid, terminal }: SessionRow): boolean {
  return pid !== null && (JSON.parse(terminal) as TerminalAddress).processSpace === ownProcessSpace();
}

export const wasCutOff = (row: SessionRow): boolean => row.isLost === 1 && isBusy(row.status) && isWatchable(row);

/** The processes whose death would be a failure that is not recorded yet. */
export const busyProcesses = ({ store: { db } }: Engine): number[] =>
  readRows(db, busyIds(db))
    .filter((row) => isWatchable(row) && (row.endedAt === null || row.isLost === 1))
    .flatMap(({ pid }) => pid ?? []);
