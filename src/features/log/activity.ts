import type { Database } from '../../store/database';
import { selectMatching } from './query';
import { planSearch } from './search-plan';
import type { ActivityBar, LogFilter } from './types';

const MAX_BARS = 96;
const DAY_MINUTES = 1_440;
const BAR_MINUTES = [1, 5, 15, 30, 60, 180, 360, 720];
/** A young log still gets a chart with some width. */
const MIN_SPAN_MS = 3_600_000;

/** Edges on the local clock, so that a bar is a whole hour or day also across a change of summer time. */
function barEdges(from: number, before: number): number[] {
  const least = (before - from) / 60_000 / MAX_BARS;
  const minutes = BAR_MINUTES.find((width) => width >= least) ?? Math.ceil(least / DAY_MINUTES) * DAY_MINUTES;
  const start = new Date(from);
  const edges: number[] = [];
  for (let minute = 0; (edges.at(-1) ?? from) < before; minute += minutes) {
    const edge = new Date(start.getFullYear(), start.getMonth(), start.getDate(), 0, minute).getTime();
    if (edge <= from) edges[0] = edge;
    else if (edge > (edges.at(-1) ?? from)) edges.push(edge);
  }
  return edges;
}

/** Counts of the matching entries, over the filter's dates or else over the time that its entries could have. */
export function activity(db: Database, filter: LogFilter, now: number = Date.now()): ActivityBar[] {
  const { sessionId, from: earliest = 0, before: latest = Number.MAX_SAFE_INTEGER } = filter;
  const { sql, parameters } = selectMatching({ sessionId, from: earliest, before: latest }, planSearch(db, {}), 'kind');
  const [first, last] = ['ASC', 'DESC'].map(
    (order) => db.get<{ id: number }>(`${sql} ORDER BY 1 ${order} LIMIT 1`, parameters)?.id,
  );
  if (first === undefined || last === undefined) return [];
  const end = Math.min(latest, Math.max(last, sessionId === undefined ? now : 0) + 1);
  const edges = barEdges(filter.from ?? Math.min(first, end - MIN_SPAN_MS), end);
  const search = planSearch(db, filter);
  // One short read for each bar: a long one would keep a deletion from clearing the write-ahead log.
  return edges.slice(1).map((before, index) => {
    const from = edges[index] as number;
    const part = { ...filter, from: Math.max(from, earliest), before: Math.min(before, latest) };
    const bar = selectMatching(part, search, 'outcome', !search.shortcut?.isShort);
    const counts = db.get<{ total: number; failed: number }>(
      `SELECT count(*) AS total, total(outcome = 'failed') AS failed FROM (${bar.sql})`,
      bar.parameters,
    );
    return { from, before, total: counts?.total ?? 0, failed: counts?.failed ?? 0 };
  });
}
