import { type ReactElement, useState } from 'react';
import type { LogStatus } from '../../src/features/log/calls';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { ConfirmDialog, Dialog } from '../components/dialog';
import { Select, Switch } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { Path } from '../components/path';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { countEntries } from './delete-dialog';
import { RecordingSwitch } from './project-log-switch';
import { logText } from './texts';

const RETENTION_DAYS = [7, 30, 90, 180, 365, 0];

export function SettingsDialog({ status, onClose }: { status: LogStatus; onClose(): void }): ReactElement {
  const text = useText(logText);
  const projects = useQuery('app.projects').data ?? [];
  const [shortening, setShortening] = useState<{ days: number; count: number }>();
  const retain = (retentionDays: number): Promise<unknown> => attempt(call('log.configure', { retentionDays }));
  const choose = async (days: number): Promise<void> => {
    const count = days === 0 ? 0 : await attempt(countEntries({ before: Date.now() - days * 86_400_000 }));
    if (count === 0) await retain(days);
    else if (count) setShortening({ days, count });
  };
  return (
    <Dialog title={text.settings} onClose={onClose}>
      <Card>
        <Row label={text.record} hint={text.recordHint}>
          <Switch
            label={text.record}
            checked={status.enabled}
            onChange={(enabled) => attempt(call('log.configure', { enabled }))}
          />
        </Row>
        <Row label={text.retention} hint={text.retentionHint}>
          <Select
            aria-label={text.retention}
            value={String(status.retentionDays)}
            onChange={(days) => choose(Number(days))}
            options={[...new Set([...RETENTION_DAYS, status.retentionDays])].map((days) => ({
              value: String(days),
              label: text.days(days),
            }))}
          />
        </Row>
      </Card>
      {projects.length > 0 && (
        <Section title={text.projects}>
          <Card>
            {projects.map((project) => (
              <Row key={project.root} label={project.name} hint={<Path path={project.root} className="block" />}>
                <RecordingSwitch project={project} label={project.name} />
              </Row>
            ))}
          </Card>
        </Section>
      )}
      {shortening && (
        <ConfirmDialog
          title={`${text.retention}: ${text.days(shortening.days)}`}
          confirmLabel={text.delete}
          onConfirm={() => retain(shortening.days)}
          onClose={() => setShortening(undefined)}
        >
          {text.retentionWarning(shortening.count)}
        </ConfirmDialog>
      )}
    </Dialog>
  );
}
