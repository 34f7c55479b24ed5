import { FilterX } from 'lucide-react';
import type { ReactElement } from 'react';
import { localTime } from '../../src/features/log/local-time';
import { OUTCOMES } from '../../src/features/log/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { useQuery } from '../bridge/use-query';
import { IconButton } from '../components/button';
import { Select, TextInput } from '../components/fields';
import { ProjectPicker } from '../components/project-picker';
import { useText } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { logText } from './texts';
import { type FilterChoices, PERIODS, TOOL_CHOICES } from './use-filter';

function SessionSelect({ project, value = '' }: { project?: string; value?: string }): ReactElement {
  const text = useText(logText);
  const options = (useQuery('log.sessions', { project }).data ?? []).map(({ id, startedAt, firstPrompt }) => ({
    value: id,
    label: `${localTime(startedAt).slice(5, 16)} ${revealHidden(oneLine(firstPrompt || id.slice(0, 8), 50))}`,
  }));
  // A link may name a session that is older than those listed.
  const linked =
    value === '' || options.some((option) => option.value === value) ? [] : [{ value, label: value.slice(0, 8) }];
  return (
    <Select
      aria-label={text.filters.session}
      value={value}
      onChange={(session) => setParams({ session: session || undefined })}
      options={[{ value: '', label: text.allSessions }, ...linked, ...options]}
    />
  );
}

function TimeInput({ name, at }: { name: 'from' | 'before'; at?: number }): ReactElement {
  const text = useText(logText);
  return (
    <div className="flex items-center gap-2 text-muted">
      {text.filters[name]}
      <TextInput
        type="datetime-local"
        aria-label={text.filters[name]}
        max="9999-12-31T23:59"
        value={at === undefined ? '' : localTime(at).slice(0, 16).replace(' ', 'T')}
        onChange={(value) => setParams({ [name]: value === '' ? undefined : String(new Date(value).getTime()) })}
      />
    </div>
  );
}

export function FilterBar({ choices, onClear }: { choices: FilterChoices; onClear(): void }): ReactElement {
  const text = useText(logText);
  const { filter, tool, period, isNarrowed } = choices;
  return (
    <div className="flex shrink-0 flex-col gap-2 px-4 py-2">
      <div className="flex gap-2 [&>select]:max-w-40 [&>select]:flex-1 max-[900px]:gap-1 max-[900px]:[&>select]:px-1 max-[900px]:[&>select]:text-xs">
        <Select
          aria-label={text.filters.tool}
          value={tool}
          onChange={(value) => setParams({ tool: value === 'shell' ? undefined : value, call: undefined })}
          options={TOOL_CHOICES.map((value) => ({ value, label: text.tools[value] }))}
        />
        <Select
          aria-label={text.filters.outcome}
          value={filter.outcome ?? ''}
          onChange={(value) => setParams({ outcome: value || undefined })}
          options={[
            { value: '', label: text.anyOutcome },
            ...OUTCOMES.map((value) => ({ value, label: text.outcomes[value] })),
          ]}
        />
        <ProjectPicker
          value={filter.project ?? ''}
          onChange={(root) => setParams({ project: root || undefined, session: undefined })}
        />
        <SessionSelect project={filter.project} value={filter.sessionId} />
        <Select
          aria-label={text.filters.date}
          value={period}
          onChange={(value) => setParams({ period: value || undefined, from: undefined, before: undefined })}
          options={PERIODS.map((value) => ({ value, label: text.periods[value] }))}
        />
        {isNarrowed && <IconButton icon={FilterX} label={text.clearFilters} onClick={onClear} />}
      </div>
      {period === 'custom' && (
        <div className="flex flex-wrap gap-x-4 gap-y-2">
          <TimeInput name="from" at={filter.from} />
          <TimeInput name="before" at={filter.before} />
        </div>
      )}
    </div>
  );
}
