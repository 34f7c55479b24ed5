import type { Engine } from '../../core/engine';
import { liveSessions } from '../../core/sessions';
import { setStatus } from './activity';
import { saveFacts } from './facts';
import { findSessions } from './live-sessions';
import { wasCutOff } from './lost';
import { busyIds, readRows } from './rows';
import type { Session } from './types';

/** Records the failure of each session that was cut off, and returns those. */
export function failCutOffSessions(engine: Engine): Session[] {
  const { db } = engine.store;
  liveSessions(db);
  const rows = readRows(db, busyIds(db)).filter(wasCutOff);
  const ids = rows.map(({ id }) => id);
  saveFacts(engine, ids);
  for (const { id, endedAt } of rows)
    engine.writes.add(() => setStatus(engine.store.db, id, 'failed', endedAt ?? Date.now()));
  return ids.length > 0 ? findSessions(engine, ids) : [];
}
