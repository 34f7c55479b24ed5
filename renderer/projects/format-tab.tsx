import type { ReactElement } from 'react';
import { type FormatSettings, LINTERS, TOOL_NAMES } from '../../src/features/format/settings';
import { type FormatOutcome, failureTitle, isFailure } from '../../src/features/format/types';
import { call } from '../bridge/call';
import { CodeBlock } from '../components/code';
import { Switch } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { Path } from '../components/path';
import { Segmented } from '../components/segmented';
import { Badge, Callout, type Tone } from '../components/status';
import { attempt } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { OwnCommands } from './own-commands';
import { Because, DetectedSection, Rows, RunRow, type TabProps, UseBox } from './parts';
import { projectsText } from './texts';

const TONES: Record<FormatOutcome, Tone> = {
  formatted: 'success',
  unchanged: 'neutral',
  syntax: 'warning',
  overtaken: 'neutral',
  unsuitable: 'neutral',
  missing: 'danger',
  crashed: 'danger',
  timeout: 'danger',
};

export function FormatTab({ project: { root, format }, activity, ...detected }: TabProps): ReactElement {
  const text = useText(projectsText);
  const language = useLanguage();
  const save = (changes: Partial<FormatSettings>): Promise<unknown> =>
    attempt(call('projects.setFormat', { root, changes }));
  return (
    <>
      <Card>
        <Row label={text.formatSwitch} hint={text.formatHint}>
          <Switch label={text.formatSwitch} checked={format.enabled} onChange={(enabled) => save({ enabled })} />
        </Row>
        <Row label={text.timing} hint={text.timingHints[format.timing]}>
          <Segmented
            label={text.timing}
            value={format.timing}
            options={(['edit', 'turn'] as const).map((value) => ({ value, label: text.timings[value] }))}
            onChange={(timing) => save({ timing })}
          />
        </Row>
        <Row label={text.lintFixes} hint={text.lintHint}>
          <Switch label={text.lintFixes} checked={format.lintFixes} onChange={(lintFixes) => save({ lintFixes })} />
        </Row>
      </Card>
      {activity.failures.map(
        ({ tool, outcome, message }) =>
          isFailure(outcome) && (
            <Callout key={tool} tone="warning">
              {failureTitle(tool, outcome)[language]}
              {message && <div className="line-clamp-2 font-mono text-xs">{message}</div>}
            </Callout>
          ),
      )}

      <DetectedSection {...detected} empty={text.noTools}>
        {({ tools }) =>
          tools
            .filter(({ id }) => format.lintFixes || !LINTERS.includes(id))
            .map(({ id, because, program }) => (
              <Row
                key={id}
                label={
                  <span className="flex items-center gap-2">
                    {TOOL_NAMES[id]}
                    {LINTERS.includes(id) && <Badge>{text.lint}</Badge>}
                    {!program && <Badge tone="warning">{text.notInstalled}</Badge>}
                  </span>
                }
                hint={
                  <>
                    <Because files={because} root={root} />
                    {program && <Path className="block" path={program} root={root} />}
                  </>
                }
              >
                <UseBox
                  name={TOOL_NAMES[id]}
                  checked={!format.off.includes(id)}
                  onChange={(isUsed) => attempt(call('projects.useTool', { root, id, isUsed }))}
                />
              </Row>
            ))
        }
      </DetectedSection>

      <OwnCommands commands={format.commands} onChange={(commands) => save({ commands })} />

      <Section title={text.runs}>
        <Rows empty={text.noRuns}>
          {activity.runs.map((run) => (
            <RunRow
              key={run.id}
              run={run}
              subject={<Path path={run.file} root={root} />}
              by={run.tool}
              badge={text.outcomes[run.outcome]}
              tone={TONES[run.outcome]}
            >
              {run.message && <CodeBlock>{run.message}</CodeBlock>}
            </RunRow>
          ))}
        </Rows>
      </Section>
    </>
  );
}
