import type { ReactElement } from 'react';
import { SOURCE_NAMES } from '../../src/features/environment/settings';
import { call } from '../bridge/call';
import { Switch } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { Path } from '../components/path';
import { attempt } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { EnvironmentPreview } from './environment-preview';
import { Because, DetectedSection, Rows, RunRow, type TabProps, UseBox } from './parts';
import { projectsText } from './texts';
import { Variables } from './variables';

export function EnvironmentTab(props: TabProps): ReactElement {
  const { project, activity } = props;
  const { root, environment } = project;
  const text = useText(projectsText);
  const language = useLanguage();
  return (
    <>
      <Card>
        <Row label={text.environmentSwitch} hint={text.environmentHint}>
          <Switch
            label={text.environmentSwitch}
            checked={environment.enabled}
            onChange={(enabled) => attempt(call('projects.setEnvironment', { root, changes: { enabled } }))}
          />
        </Row>
      </Card>

      <DetectedSection {...props} empty={text.noSources}>
        {({ sources }) =>
          [...new Set(sources.map(({ id }) => id))].map((id) => {
            const found = sources.filter((source) => source.id === id);
            const location = found[0]?.location;
            return (
              <Row
                key={id}
                label={SOURCE_NAMES[id]}
                hint={
                  <>
                    <Because files={found.map(({ because }) => because)} root={root} />
                    {location && location !== found[0]?.because && (
                      <Path className="block" path={location} root={root} />
                    )}
                  </>
                }
              >
                <UseBox
                  name={SOURCE_NAMES[id]}
                  checked={!environment.off.includes(id)}
                  onChange={(isUsed) => attempt(call('projects.useSource', { root, id, isUsed }))}
                />
              </Row>
            );
          })
        }
      </DetectedSection>

      <EnvironmentPreview {...props} />
      <Variables root={root} variables={activity.variables} />

      <Section title={text.activations}>
        <Rows empty={text.noActivations}>
          {activity.activations.map((run) => (
            <RunRow
              key={run.id}
              run={run}
              subject={<Path path={run.folder} root={root} />}
              by={run.sources.map(({ id }) => SOURCE_NAMES[id]).join(', ') || text.nothingActivated}
              badge={text.causes[run.cause] ?? run.cause}
              tone={run.sources.some(({ problem }) => problem) ? 'warning' : 'success'}
            >
              {run.sources.map(
                ({ id, problem }) =>
                  problem && (
                    <p key={id} className="break-words text-warning">
                      {problem[language]}
                    </p>
                  ),
              )}
            </RunRow>
          ))}
        </Rows>
      </Section>
    </>
  );
}
