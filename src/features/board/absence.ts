// What happened since the person last looked at the board, if that was a while ago.
import type { Engine } from '../../core/engine';
import { readState, writeState } from '../../store/state';
import { findSessions, unseenSince } from '../sessions';
import type { Session } from '../sessions/types';
import type { Absence } from './types';

const KEY = 'board.presence';
export const ABSENCE_MS = 10 * 60_000;

interface Presence {
  lookedAt: number;
  /** The absence that the person is back from. */
  away?: { from: number; until: number };
}

/** An absence is told of for as long again as it takes to count as one. */
function presenceAt({ store }: Engine, now: number): Presence {
  const { lookedAt = 0, away } = readState<Presence>(store.db, KEY) ?? {};
  if (now - lookedAt >= ABSENCE_MS) return { lookedAt, away: { from: lookedAt, until: now } };
  return { lookedAt, away: away && now - away.until < ABSENCE_MS ? away : undefined };
}

export function noteLook(engine: Engine, { dismiss = false } = {}): void {
  const lookedAt = Date.now();
  const away = dismiss ? undefined : presenceAt(engine, lookedAt).away;
  engine.writes.add(() => writeState(engine.store.db, KEY, { lookedAt, away } satisfies Presence));
}

export function absenceOf(engine: Engine, live: Session[]): Absence | null {
  const { away } = presenceAt(engine, Date.now());
  if (!away) return null;
  const unseen = unseenSince(engine.store.db, away.from, away.until);
  const waiting = live.filter(({ status, changedAt }) => status === 'waiting' && changedAt <= away.until);
  const groups = (['waiting', 'failed', 'done'] as const).flatMap((status) => {
    const ids = [...waiting, ...unseen].filter((session) => session.status === status).map(({ id }) => id);
    const [first] = findSessions(engine, ids.slice(0, 1), live);
    return first ? { status, count: ids.length, first: { id: first.id, name: first.name } } : [];
  });
  return groups.length > 0 ? { since: away.from || null, groups } : null;
}
