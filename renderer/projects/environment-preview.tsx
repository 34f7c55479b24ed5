import { type ReactElement, useState } from 'react';
import { SOURCE_NAMES } from '../../src/features/environment/settings';
import { CodeBlock } from '../components/code';
import { CopyButton } from '../components/copy-button';
import { Select } from '../components/fields';
import { Facts, Section } from '../components/layout';
import { Path, useShortPath } from '../components/path';
import { Badge, Callout, ErrorNote, Progress } from '../components/status';
import { useLanguage, useText } from '../shell/appearance';
import type { TabProps } from './parts';
import { projectsText } from './texts';
import { useSlowCall } from './use-slow-call';

export function EnvironmentPreview({
  project: { root, name, environment },
  activity,
  detection,
  looks,
}: TabProps): ReactElement {
  const text = useText(projectsText);
  const language = useLanguage();
  const shortPath = useShortPath();
  const [folder, setFolder] = useState(root);
  const folders = [...new Set([root, ...(detection.data?.sources ?? []).map((source) => source.folder)])];
  const { data, error, isLoading } = useSlowCall('projects.preview', { root, folder }, [
    environment,
    activity.variables,
    looks,
  ]);
  return (
    <Section
      title={text.preview}
      actions={
        <>
          {folders.length > 1 && (
            <Select
              aria-label={text.previewFolder}
              className="max-w-48"
              value={folder}
              onChange={setFolder}
              options={folders.map((value) => ({ value, label: value === root ? name : shortPath(value, root) }))}
            />
          )}
          {data?.lines && <CopyButton value={data.lines} />}
        </>
      }
    >
      <ErrorNote error={error} />
      {isLoading && <Progress label={text.previewing} />}
      {data && (
        <>
          {data.sources.map(
            ({ id, problem }) =>
              problem && (
                <Callout key={id} tone="warning">
                  {problem[language]}
                </Callout>
              ),
          )}
          {data.notRun.length > 0 && (
            <Callout>{text.notRun(data.notRun.map((id) => SOURCE_NAMES[id]).join(', '))}</Callout>
          )}
          <Facts
            facts={data.programs.map(({ name: program, path, version }) => [
              program,
              <span key={program} className="flex h-5 items-center gap-2">
                {path ? <Path path={path} root={root} /> : text.notFound}
                {version && <Badge>{version}</Badge>}
              </span>,
            ])}
          />
          {data.lines ? (
            <CodeBlock language="bash">{data.lines}</CodeBlock>
          ) : (
            <p className="text-muted text-xs">{text.noLines}</p>
          )}
        </>
      )}
    </Section>
  );
}
