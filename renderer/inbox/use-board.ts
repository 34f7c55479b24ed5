import { useEffect } from 'react';
import type { Topic } from '../../src/core/api/contract';
import type { SessionChanges } from '../../src/features/board/types';
import type { Session } from '../../src/features/sessions/types';
import { call, onPush } from '../bridge/call';
import { refreshQueries, useQuery } from '../bridge/use-query';

/** No event tells of a renamed session, a new branch or an idle client's death, so these are asked for while in sight. */
const RECHECK_MS = 3_000;
const LOOK_EVERY_MS = 30_000;
const SIGNS_OF_LIFE = ['focus', 'pointermove', 'pointerdown', 'keydown'];

/** The board gathers what other features know, so their changes are its changes. */
const DEPENDS_ON: Partial<Record<Topic, string[]>> = {
  inbox: ['board.rows', 'board.timeline', 'board.ended', 'board.sessions'],
  requests: ['board.rows', 'board.timeline'],
  backups: ['changes.'],
};

onPush((push) => {
  if (push.type === 'changed') for (const prefix of DEPENDS_ON[push.topic] ?? []) refreshQueries(prefix);
});

export function useRecheck(name: 'board.rows' | 'board.timeline', hasLiveSession: boolean): void {
  useEffect(() => {
    if (!hasLiveSession) return;
    const timer = setInterval(() => document.hidden || refreshQueries(name), RECHECK_MS);
    return () => clearInterval(timer);
  }, [name, hasLiveSession]);
}

export function useChanges(ids: string[]): (id: string) => SessionChanges | undefined {
  const { data } = useQuery('changes.ofSessions', ids.length > 0 ? { ids: [...ids].sort() } : null);
  return (id) => data?.find((changes) => changes.id === id);
}

/** Tells the engine that the person is here, which is how it knows of an absence. */
export function usePresence(): void {
  useEffect(() => {
    let toldAt = 0;
    const tell = (): void => {
      if (Date.now() - toldAt < LOOK_EVERY_MS) return;
      toldAt = Date.now();
      call('board.look').then(
        () => refreshQueries('board.rows'),
        () => {},
      );
    };
    if (document.hasFocus()) tell();
    for (const sign of SIGNS_OF_LIFE) addEventListener(sign, tell);
    return () => {
      for (const sign of SIGNS_OF_LIFE) removeEventListener(sign, tell);
    };
  }, []);
}

/** Finds sessions, live or ended, so that every view calls them by the board's names. */
export function useSessions(ids: string[]): (id: string | null) => Session | undefined {
  const { data } = useQuery('board.sessions', ids.length > 0 ? { ids: [...new Set(ids)].sort() } : null);
  return (id) => data?.find((session) => session.id === id);
}
