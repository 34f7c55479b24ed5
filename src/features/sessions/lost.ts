// A client that is killed sends no event. If it was in the middle of a turn, its session has failed.
import type { Engine } from '../../core/engine';
import { liveSessions } from '../../core/sessions';
import { setStatus } from './activity';
import { saveFacts } from './facts';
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

/** Records the failure of each session that was cut off, and returns their ids. */
export function failCutOffSessions(engine: Engine): string[] {
  const { db } = engine.store;
  liveSessions(db);
  const rows = readRows(db, busyIds(db)).filter(wasCutOff);
  const ids = rows.map(({ id }) => id);
  saveFacts(engine, ids);
  for (const { id, endedAt } of rows)
    engine.writes.add(() => setStatus(engine.store.db, id, 'failed', endedAt ?? Date.now()));
  return ids;
}
