import { type ReactElement, useState } from 'react';
import type { BackupSettings } from '../../src/features/backups/settings';
import { LARGEST_FILE_MB, MB } from '../../src/features/backups/sizes';
import type { CleaningForecast } from '../../src/features/backups/types';
import { stillOverText } from '../../src/features/backups/wording';
import { formatBytes } from '../../src/lib/text/bytes';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { ConfirmDialog } from '../components/dialog';
import { CommitInput, Switch } from '../components/fields';
import { Card, Row, Scroller, Section } from '../components/layout';
import { Path } from '../components/path';
import { ErrorNote, Progress } from '../components/status';
import { attempt, toast } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import type { BrowseProps } from './browser';
import { ForgetButton } from './path-dialogs';
import { ProjectCoverage } from './project-coverage';
import { backupsText } from './texts';

const LIMITS = ['keepDays', 'maxTotalMb', 'maxFileMb', 'maxProjectMb', 'maxProjectFiles'] as const;

const configure = (changes: Partial<BackupSettings>): Promise<unknown> => attempt(call('backups.configure', changes));

function Space({ allowed }: { allowed: number }): ReactElement {
  const text = useText(backupsText);
  const { data: { bytes, versions, pinned } = { bytes: 0, versions: 0, pinned: 0 }, error } = useQuery('backups.usage');
  const [isCleaning, setCleaning] = useState(false);
  const language = useLanguage();
  const [forecast, setForecast] = useState<CleaningForecast>();
  const clean = async (): Promise<void> => {
    setCleaning(true);
    const cleaned = await attempt(call('backups.clean'));
    setCleaning(false);
    if (!cleaned) return;
    const over = cleaned.excessBytes > 0 ? ` ${stillOverText(formatBytes(cleaned.excessBytes))[language]}` : '';
    toast(text.cleaned(cleaned.erased) + over);
  };
  const askFirst = async (): Promise<void> => {
    const found = isCleaning ? undefined : await attempt(call('backups.forecastCleaning'));
    if (found && found.expired + found.atRisk === 0) await clean();
    else setForecast(found);
  };
  return (
    <Section
      title={text.usage}
      actions={
        <Button aria-disabled={isCleaning} className="aria-disabled:opacity-50" onClick={askFirst}>
          {text.cleanNow}
        </Button>
      }
    >
      {forecast && (
        <ConfirmDialog
          title={text.cleanTitle}
          confirmLabel={text.forgetConfirm}
          onConfirm={clean}
          onClose={() => setForecast(undefined)}
        >
          {forecast.expired > 0 && <p>{text.cleanExpired(forecast.expired)}</p>}
          {forecast.atRisk > 0 && <p>{text.cleanExcess(formatBytes(forecast.excessBytes), forecast.atRisk)}</p>}
        </ConfirmDialog>
      )}
      <ErrorNote error={error} />
      <Progress label={text.usage} fraction={isCleaning ? undefined : bytes / allowed} />
      <div>
        <span className="mr-2 font-medium">{text.usageOf(formatBytes(bytes), formatBytes(allowed))}</span>
        <span className="text-muted">{text.usageHint(versions, pinned)}</span>
      </div>
    </Section>
  );
}

export function StorageTab({ project }: BrowseProps): ReactElement {
  const text = useText(backupsText);
  const { data: settings, error } = useQuery('backups.settings');
  const projects = (useQuery('app.projects').data ?? []).filter(({ root }) => root === (project ?? root));
  const setLimit = (key: (typeof LIMITS)[number], typed: string): void => {
    const value = Number(typed.replace(/,(?=\d{3}\b)/g, ''));
    const most = key === 'maxFileMb' ? LARGEST_FILE_MB : undefined;
    if (value > 0 && value <= (most ?? Number.MAX_SAFE_INTEGER)) configure({ [key]: value });
    else toast(text.outOfRange(most), { isError: true });
  };
  if (!settings) return <ErrorNote error={error} />;
  return (
    <Scroller label={text.tabs.storage} className="*:max-w-3xl">
      <Space allowed={settings.maxTotalMb * MB} />
      {projects.length > 0 && (
        <Section title={text.projects}>
          <Card>
            {projects.map((each) => (
              <ProjectCoverage key={each.root} project={each} label={<span title={each.root}>{each.name}</span>}>
                <ForgetButton path={each.root} />
              </ProjectCoverage>
            ))}
          </Card>
        </Section>
      )}
      <Section title={text.settings}>
        <Card>
          <Row label={text.enabled}>
            <Switch label={text.enabled} checked={settings.enabled} onChange={(enabled) => configure({ enabled })} />
          </Row>
          {LIMITS.map((key) => {
            const [label, hint] = text.limits[key];
            return (
              <Row key={key} label={label} hint={hint}>
                <CommitInput
                  aria-label={label}
                  inputMode="decimal"
                  className="w-24 text-right"
                  value={String(settings[key])}
                  onChange={(typed) => setLimit(key, typed)}
                />
              </Row>
            );
          })}
        </Card>
      </Section>
      {settings.exclude.length > 0 && (
        <Section title={text.excluded}>
          <Card>
            {settings.exclude.map((path) => (
              <Row key={path} label={<Path path={path} className="block" />}>
                <Button onClick={() => configure({ exclude: settings.exclude.filter((other) => other !== path) })}>
                  {text.include}
                </Button>
              </Row>
            ))}
          </Card>
        </Section>
      )}
    </Scroller>
  );
}
