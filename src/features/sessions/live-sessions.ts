import type { Engine } from '../../core/engine';
import { liveSessions } from '../../core/sessions';
import { describeSession } from './describe';
import { wasCutOff } from './lost';
import { busyIds, readRows, unseenFailureIds } from './rows';
import type { Session } from './types';

function withDistinctNames(sessions: Session[]): Session[] {
  const taken = new Set<string>();
  return sessions.map((session) => {
    let { name } = session;
    for (let number = 2; taken.has(name); number++) name = `${session.name} ${number}`;
    taken.add(name);
    return { ...session, name };
  });
}

/** Those that run, and those that failed and have not been seen, in the order they started. */
export function listLiveSessions(engine: Engine): Session[] {
  const { db } = engine.store;
  const listed = new Set([...liveSessions(db).map(({ id }) => id), ...unseenFailureIds(db)]);
  const rows = readRows(db, [...new Set([...listed, ...busyIds(db)])])
    .filter((row) => listed.has(row.id) || wasCutOff(row))
    .sort((a, b) => a.startedAt - b.startedAt);
  return withDistinctNames(rows.map((row) => describeSession(engine, row)));
}

/** Live or ended, under the names that the board shows, in the order of the ids. Unknown ones are left out. */
export function findSessions(engine: Engine, ids: string[], live: Session[] = listLiveSessions(engine)): Session[] {
  return readRows(engine.store.db, ids).map(
    (row) => live.find(({ id }) => id === row.id) ?? describeSession(engine, row),
  );
}
