import { FileLock2, Pause, Plus, SquareTerminal } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { OwnRule } from '../../src/features/guard/settings';
import { formatDuration } from '../../src/lib/text/duration';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Panes, ViewFrame } from '../components/layout';
import { Menu } from '../components/menu';
import { ProjectPicker } from '../components/project-picker';
import { Callout, ErrorNote } from '../components/status';
import { attempt } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { setParams, usePlace } from '../shell/navigation';
import { RuleDetail } from './rule-detail';
import { RuleDialog } from './rule-dialog';
import { RuleList } from './rule-list';
import { AllStops } from './stops';
import { guardText } from './texts';
import { TryBox } from './try-box';

const PAUSE_MINUTES = [5, 15, 60];

const pause = (minutes: number): unknown => attempt(call('guard.pause', { minutes }));

export default function GuardView(): ReactElement {
  const text = useText(guardText);
  const language = useLanguage();
  const { params } = usePlace();
  const root = params.project || undefined;
  const project = useQuery('app.projects').data?.find((known) => known.root === root)?.repository ?? root;
  const { data, error } = useQuery('guard.overview', { project });
  const [newRule, setNewRule] = useState<OwnRule>();

  const namesakes = data?.rules.filter(({ id }) => id === params.rule) ?? [];
  const selected = namesakes.find(({ own }) => own?.project === params.scope) ?? namesakes[0];
  const add = (kind: OwnRule['kind']): void => setNewRule({ kind, pattern: '', level: 'deny', project });
  const toolbar = (
    <>
      <ProjectPicker value={root ?? ''} onChange={(next) => setParams({ project: next || undefined })} />
      <div className="flex-1" />
      <Menu
        items={PAUSE_MINUTES.map((minutes) => ({
          label: text.pauseFor(formatDuration(minutes * 60_000, language)),
          onSelect: () => pause(minutes),
        }))}
      >
        <Button icon={Pause}>{text.pause}</Button>
      </Menu>
      <Menu
        items={[
          { label: text.protectPath, icon: FileLock2, onSelect: () => add('path') },
          { label: text.addCommandRule, icon: SquareTerminal, onSelect: () => add('command') },
        ]}
      >
        <Button variant="primary" icon={Plus}>
          {text.addRule}
        </Button>
      </Menu>
    </>
  );
  return (
    <ViewFrame title={text.title} toolbar={toolbar}>
      <div className="flex shrink-0 flex-col gap-2 not-empty:border-b not-empty:px-4 not-empty:py-2">
        <ErrorNote error={error} />
        {data && data.problems.length > 0 && (
          <Callout tone="danger">
            <div className="font-medium">{text.damaged}</div>
            {data.problems.slice(0, 3).map((problem) => (
              <div key={problem.en} className="text-xs">
                {problem[language]}
              </div>
            ))}
          </Callout>
        )}
      </div>
      <TryBox folder={root} />
      {data && (
        <Panes list={<RuleList rules={data.rules} selected={selected} />}>
          {selected ? (
            <RuleDetail key={selected.id} rule={selected} project={project} exceptions={data.exceptions} />
          ) : (
            <AllStops project={project} exceptions={data.exceptions} />
          )}
        </Panes>
      )}
      {newRule && <RuleDialog initial={newRule} onClose={() => setNewRule(undefined)} />}
    </ViewFrame>
  );
}
