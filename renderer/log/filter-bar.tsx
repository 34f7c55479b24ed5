import { Calendar, CircleCheck, Folder, MessageSquare, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { localTime } from '../../src/features/log/local-time';
import { type LogFilter, OUTCOMES } from '../../src/features/log/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { useQuery } from '../bridge/use-query';
import { type Option, ParsedInput } from '../components/fields';
import { FilterChips } from '../components/filter-chips';
import { useProjectOptions } from '../components/project-picker';
import { commonText } from '../components/texts';
import { useSessions } from '../inbox/use-board';
import { useText } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { logText } from './texts';
import { type FilterChoices, PERIODS, TOOL_CHOICES } from './use-filter';

function useSessionOptions({ project, sessionId }: LogFilter): Option<string>[] {
  const sessions = useQuery('log.sessions', { project }).data ?? [];
  const sessionOf = useSessions(sessions.map(({ id }) => id));
  const options = sessions.map(({ id, startedAt, firstPrompt }) => ({
    value: id,
    label: `${revealHidden(oneLine(sessionOf(id)?.title || firstPrompt || id.slice(0, 8), 40))} · ${localTime(startedAt).slice(5, 16)}`,
  }));
  // A link may name a session that is older than those listed.
  const isListed = sessionId === undefined || options.some(({ value }) => value === sessionId);
  return isListed ? options : [{ value: sessionId, label: sessionId.slice(0, 8) }, ...options];
}

export function Filters({ choices: { filter, tool, period } }: { choices: FilterChoices }): ReactElement {
  const text = useText(logText);
  const common = useText(commonText);
  const [projects, sessions] = [useProjectOptions(), useSessionOptions(filter)];
  return (
    <FilterChips
      facets={[
        {
          name: text.filters.tool,
          icon: Wrench,
          value: tool,
          isAlwaysShown: true,
          options: TOOL_CHOICES.map((value) => ({ value, label: text.tools[value] })),
          onChange: (value) => setParams({ tool: value === 'shell' ? undefined : value, call: undefined }),
        },
        {
          name: text.filters.outcome,
          icon: CircleCheck,
          value: filter.outcome ?? '',
          options: [
            { value: '', label: text.anyOutcome },
            ...OUTCOMES.map((value) => ({ value, label: text.outcomes[value] })),
          ],
          onChange: (value) => setParams({ outcome: value || undefined }),
        },
        {
          name: common.project,
          icon: Folder,
          value: filter.project ?? '',
          options: [{ value: '', label: common.allProjects }, ...projects],
          onChange: (root) => setParams({ project: root || undefined, session: undefined }),
        },
        {
          name: text.filters.session,
          icon: MessageSquare,
          value: filter.sessionId ?? '',
          options: [{ value: '', label: text.allSessions }, ...sessions],
          onChange: (session) => setParams({ session: session || undefined }),
        },
        {
          name: text.filters.date,
          icon: Calendar,
          value: period,
          options: PERIODS.map((value) => ({ value, label: text.periods[value] })),
          onChange: (value) => setParams({ period: value || undefined, from: undefined, before: undefined }),
        },
      ]}
    />
  );
}

/** As a parameter of the place. A day without a time is included whole, and an empty text is no limit. */
function parseLimit(typed: string, name: 'from' | 'before'): string | undefined | null {
  if (typed === '') return undefined;
  const [, ...parts] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+([01]?\d|2[0-3]):([0-5]\d))?$/.exec(typed) ?? [];
  const [year = 0, month = 0, day = 0, hours, minutes] = parts.filter(Boolean).map(Number);
  const date = new Date(year, month - 1, day, hours ?? 0, minutes ?? 0);
  if (year < 1971 || date.getMonth() !== month - 1) return null;
  return String(date.setDate(day + (name === 'before' && hours === undefined ? 1 : 0)));
}

export function DateRange({ filter }: { filter: LogFilter }): ReactElement {
  const text = useText(logText);
  return (
    <div className="flex shrink-0 flex-wrap gap-x-4 gap-y-2 px-4 pt-2">
      {(['from', 'before'] as const).map((name) => (
        <div key={name} className="flex items-center gap-2 text-muted">
          {text.filters[name]}
          <ParsedInput
            aria-label={text.filters[name]}
            className="w-40"
            placeholder={text.dateForm}
            problem={text.badDate}
            value={filter[name] === undefined ? '' : localTime(filter[name]).slice(0, 16)}
            parse={(typed) => parseLimit(typed, name)}
            onChange={(at) => setParams({ [name]: at })}
          />
        </div>
      ))}
    </div>
  );
}
