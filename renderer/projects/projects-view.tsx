import { FolderGit2, TriangleAlert } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { ProjectState } from '../../src/features/projects/calls';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { onPush } from '../bridge/call';
import { refreshQueries, useQuery } from '../bridge/use-query';
import { SearchInput } from '../components/fields';
import { Panes, ViewFrame } from '../components/layout';
import { Path } from '../components/path';
import { AddProjectButton } from '../components/project-picker';
import { Badge, EmptyState, ErrorNote } from '../components/status';
import { VirtualList } from '../components/virtual-list';
import { useText } from '../shell/appearance';
import { setParams, useParam, usePlace } from '../shell/navigation';
import { ProjectDetail } from './project-detail';
import { projectsText } from './texts';

function ProjectRow({ project }: { project: ProjectState }): ReactElement {
  const text = useText(projectsText);
  return (
    <>
      <div className="flex items-center gap-1.5">
        <span className="min-w-0 flex-1 truncate font-medium">{revealHidden(project.name)}</span>
        {project.needsAttention && (
          <TriangleAlert role="img" aria-label={text.needsAttention} className="text-warning" />
        )}
      </div>
      <div className="flex items-center gap-1">
        <Path className="flex-1 text-muted" path={project.root} />
        {(['format', 'environment'] as const).map(
          (feature) =>
            project[feature].enabled && (
              <Badge key={feature} tone="success">
                {text.badges[feature]}
              </Badge>
            ),
        )}
      </div>
    </>
  );
}

export default function ProjectsView(): ReactElement {
  const text = useText(projectsText);
  const [search, setSearch] = useParam('q');
  const asked = usePlace().params.project;
  const { data, error } = useQuery('projects.list');
  // A project is added under the topic `app`.
  useEffect(
    () => onPush((push) => push.type === 'changed' && push.topic === 'app' && refreshQueries('projects.list')),
    [],
  );

  // By name: the order of use would move a project away from under the pointer.
  const all = [...(data?.projects ?? [])].sort((a, b) => a.name.localeCompare(b.name) || a.root.localeCompare(b.root));
  const shown = all.filter(({ root }) => root.toLowerCase().includes(search.trim().toLowerCase()));
  const selected = shown.find(({ root }) => root === asked) ?? shown[0];
  const select = (root: string): void => setParams({ project: root });
  return (
    <ViewFrame
      title={text.title}
      toolbar={
        <>
          <SearchInput className="ml-auto w-52" label={text.search} value={search} onChange={setSearch} />
          <AddProjectButton
            onAdded={(root) => {
              setSearch('');
              select(root);
            }}
          />
        </>
      }
    >
      {[error, ...(data?.problems ?? [])].map(
        (problem) => problem && <ErrorNote key={problem.en} className="mx-4 my-2" error={problem} />,
      )}
      {data && !selected && (
        <EmptyState icon={FolderGit2} title={all.length > 0 ? text.noMatch : text.emptyTitle}>
          {all.length === 0 && text.emptyBody}
        </EmptyState>
      )}
      {selected && (
        <Panes
          list={
            <VirtualList
              label={text.title}
              items={shown}
              keyOf={({ root }) => root}
              rowHeight={54}
              selectedKey={selected.root}
              onSelect={({ root }) => select(root)}
            >
              {(project) => <ProjectRow project={project} />}
            </VirtualList>
          }
        >
          <ProjectDetail key={selected.root} project={selected} />
        </Panes>
      )}
    </ViewFrame>
  );
}
