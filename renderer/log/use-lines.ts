import { useEffect, useRef, useState } from 'react';
import { isOpen, type LogFilter, type LogLine, MAX_PAGE_SIZE } from '../../src/features/log/types';
import type { Localized } from '../../src/lib/text/localized';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { attempt } from '../components/toast';

const FIRST_PAGE = 50;
const NEXT_PAGE = 200;

interface Loaded {
  /** The filter that the lines are for. */
  key: string;
  lines: LogLine[];
  isComplete: boolean;
}

export interface Lines {
  loaded: Loaded | undefined;
  error: Localized | undefined;
  loadMore(): void;
  /** Drops lines that were deleted. Without an id, all but the newest. */
  forget(id?: number): void;
}

/** Lines that were loaded earlier are kept only if the new page overlaps them, so that no gap appears. */
function withFreshTop(old: Loaded | undefined, key: string, top: LogLine[], limit: number): Loaded {
  const edge = top[limit - 1]?.id;
  if (edge === undefined || old?.key !== key || (old.lines[0]?.id ?? 0) < edge) {
    return { key, lines: top, isComplete: edge === undefined };
  }
  return { ...old, lines: [...top, ...old.lines.filter((line) => line.id < edge)] };
}

/** The list, of any length. Only its top is asked for again on a change, down to the last call that is still open. */
export function useLines(filter: LogFilter): Lines {
  const key = JSON.stringify(filter);
  const [loaded, setLoaded] = useState<Loaded>();
  const lastOpen = loaded?.key === key ? loaded.lines.findLastIndex((line) => isOpen(line.outcome)) : -1;
  const limit = Math.min(
    MAX_PAGE_SIZE,
    lastOpen < FIRST_PAGE / 2 ? FIRST_PAGE : NEXT_PAGE * (2 + Math.floor(lastOpen / NEXT_PAGE)),
  );
  const { data: top, error, isLoading } = useQuery('log.list', { filter, limit });
  useEffect(() => {
    if (top && !isLoading) setLoaded((old) => withFreshTop(old, key, top, limit));
  }, [top, isLoading, key, limit]);

  const asked = useRef('');
  const loadMore = async (): Promise<void> => {
    const before = loaded?.lines.at(-1)?.id;
    if (loaded?.key !== key || loaded.isComplete || asked.current === key + before) return;
    asked.current = key + before;
    const page = await attempt(call('log.list', { filter: { ...filter, before }, limit: NEXT_PAGE }));
    asked.current = '';
    setLoaded((old) =>
      page && old?.key === key && old.lines.at(-1)?.id === before
        ? { key, lines: [...old.lines, ...page], isComplete: page.length < NEXT_PAGE }
        : old,
    );
  };

  const forget = (id?: number): void =>
    setLoaded((old) => {
      if (!old) return old;
      if (id !== undefined) return { ...old, lines: old.lines.filter((line) => line.id !== id) };
      return {
        ...old,
        lines: old.lines.slice(0, FIRST_PAGE),
        isComplete: old.isComplete && old.lines.length < FIRST_PAGE,
      };
    });

  return { loaded, error, loadMore, forget };
}
