import { type ReactElement, useState } from 'react';
import type { ProjectState } from '../../src/features/projects/calls';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { ProjectCoverage } from '../backups/project-coverage';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Card, Scroller } from '../components/layout';
import { Path, useShortPath } from '../components/path';
import { Segmented } from '../components/segmented';
import { Callout, ErrorNote } from '../components/status';
import { attempt } from '../components/toast';
import { ProjectLogSwitch } from '../log/project-log-switch';
import { useText } from '../shell/appearance';
import { setParams, usePlace } from '../shell/navigation';
import { EnvironmentTab } from './environment-tab';
import { FormatTab } from './format-tab';
import type { TabProps } from './parts';
import { projectsText } from './texts';
import { useSlowCall } from './use-slow-call';

function DataTab({ project }: TabProps): ReactElement {
  return (
    <Card>
      <ProjectCoverage project={project} />
      <ProjectLogSwitch project={project} />
    </Card>
  );
}

const TABS = { format: FormatTab, environment: EnvironmentTab, data: DataTab };
const TAB_NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export function ProjectDetail({ project }: { project: ProjectState }): ReactElement {
  const { repository, root } = project;
  const text = useText(projectsText);
  const shortPath = useShortPath();
  const asked = usePlace().params.tab;
  const tab = TAB_NAMES.find((name) => name === asked) ?? 'format';
  const Tab = TABS[tab];
  const [looks, setLooks] = useState(0);
  const activity = useQuery('projects.activity', { root });
  const detection = useSlowCall('projects.detect', { root }, looks);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2">
        <div className="flex min-w-0 flex-1 basis-16 flex-col">
          <h2 className="truncate font-semibold">{revealHidden(project.name)}</h2>
          <Path className="text-muted" path={root} />
        </div>
        <Segmented
          label={text.sections}
          value={tab}
          options={TAB_NAMES.map((value) => ({ value, label: text.tabs[value] }))}
          onChange={(name) => setParams({ tab: name })}
        />
      </div>
      <Scroller key={tab} label={text.details} className="relative">
        {!project.exists && (
          <Callout
            tone="warning"
            actions={<Button onClick={() => attempt(call('projects.forget', { root }))}>{text.forget}</Button>}
          >
            {text.gone}
          </Callout>
        )}
        {repository !== root && <Callout>{text.worktreeOf(shortPath(repository))}</Callout>}
        <ErrorNote error={activity.error} />
        {activity.data && (
          <Tab
            project={project}
            activity={activity.data}
            detection={detection}
            looks={looks}
            onLookAgain={() => setLooks(looks + 1)}
          />
        )}
      </Scroller>
    </>
  );
}
