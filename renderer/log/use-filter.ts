import { KINDS, type LogFilter, MAX_QUERY_LENGTH, OUTCOMES } from '../../src/features/log/types';
import { useNow } from '../components/time';
import { setParams, usePlace } from '../shell/navigation';

export const TOOL_CHOICES = [...KINDS, 'all'] as const;
export const PERIODS = ['', 'today', 'week', 'month', 'custom'] as const;
export type Period = (typeof PERIODS)[number];

const DAYS_BEFORE_TODAY: Partial<Record<Period, number>> = { today: 0, week: 6, month: 29 };
const FILTER_PARAMS = ['q', 'tool', 'outcome', 'project', 'session', 'period', 'from', 'before'];

function timeOf(param: string | undefined): number | undefined {
  return /^\d{1,14}$/.test(param ?? '') ? Number(param) : undefined;
}

export interface FilterChoices {
  filter: LogFilter;
  tool: (typeof TOOL_CHOICES)[number];
  period: Period;
  isNarrowed: boolean;
}

/** The search and the filters are parameters of the place, so that a reload keeps them and other views can link to them. */
export function useFilter(): FilterChoices {
  const { params } = usePlace();
  const now = new Date(useNow(60_000));
  // A link to a call must show it, whatever its tool.
  const tool = TOOL_CHOICES.find((choice) => choice === params.tool) ?? (params.call ? 'all' : 'shell');
  const period = PERIODS.find((choice) => choice === params.period) ?? '';
  const days = DAYS_BEFORE_TODAY[period];
  const start = days === undefined ? undefined : new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  const filter: LogFilter = {
    query: params.q?.slice(0, MAX_QUERY_LENGTH) ?? '',
    tool: tool === 'all' ? undefined : tool,
    outcome: OUTCOMES.find((outcome) => outcome === params.outcome),
    project: params.project,
    sessionId: params.session,
    from: start?.getTime() ?? timeOf(params.from),
    before: timeOf(params.before),
  };
  return { filter, tool, period, isNarrowed: FILTER_PARAMS.some((name) => params[name]) };
}

export function clearFilters(): void {
  setParams(Object.fromEntries(FILTER_PARAMS.map((name) => [name, undefined])));
}
