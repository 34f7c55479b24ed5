import type { LogEntry, LogFilter, LogLine } from '../../src/features/log/types';
import { type Query, useQuery } from '../bridge/use-query';
import { usePlace } from '../shell/navigation';

/** The entry for the detail pane: the chosen one while the filter lets it through, and otherwise the newest that it does. */
export function useShownEntry(
  filter: LogFilter,
  lines: LogLine[] = [],
): Query<LogEntry | null> & { id: number | undefined } {
  const { entry, call: toolUseId, session: sessionId } = usePlace().params;
  const chosen = useQuery('log.entry', entry ? { id: Number(entry) } : toolUseId ? { toolUseId, sessionId } : null);
  const id = Number(entry) || chosen.data?.id;
  const isListed = lines.some((line) => line.id === id);
  // It may be further down than the list has loaded.
  const alone = id &&
    !isListed && {
      ...filter,
      from: Math.max(id, filter.from ?? 0),
      before: Math.min(id + 1, filter.before ?? Infinity),
    };
  const match = useQuery('log.list', alone ? { filter: alone, limit: 1 } : null);
  const isHidden = Boolean(chosen.data) && match.data?.length === 0;
  const newestId = isHidden || !(entry || toolUseId) ? lines[0]?.id : undefined;
  const newest = useQuery('log.entry', newestId === undefined ? null : { id: newestId });
  return newestId === undefined ? { ...chosen, id } : { ...newest, id: newestId };
}
