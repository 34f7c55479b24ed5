import { relative } from 'node:path';
import type { Engine } from '../../core/engine';
import { sharedFilesOf } from '../guard';
import type { Session } from '../sessions/types';
import type { BoardRow } from './types';

const NAMED_FILES = 5;

/** Gives a function that marks a row whose files another of these sessions has changed too. */
export function sharedMarker(engine: Engine, sessions: Session[]): (row: BoardRow) => BoardRow {
  const live = sessions.filter(({ endedAt }) => endedAt === null);
  const all = sharedFilesOf(
    engine,
    live.map(({ id }) => id),
  );
  return (row) => {
    const own = all.filter(({ sessionIds }) => sessionIds.includes(row.id));
    if (own.length === 0) return row;
    const others = live.filter(({ id }) => id !== row.id && own.some(({ sessionIds }) => sessionIds.includes(id)));
    const files = own.slice(0, NAMED_FILES).map(({ path }) => relative(row.project, path));
    return { ...row, shared: { names: others.map(({ name }) => name), files } };
  };
}
