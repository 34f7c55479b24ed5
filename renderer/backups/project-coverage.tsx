import type { ReactElement, ReactNode } from 'react';
import { MB } from '../../src/features/backups/sizes';
import type { CoverageStatus } from '../../src/features/backups/types';
import { formatBytes } from '../../src/lib/text/bytes';
import type { Project } from '../../src/store/project';
import { useQuery } from '../bridge/use-query';
import { Row } from '../components/layout';
import { useShortPath } from '../components/path';
import { Badge, Progress, type Tone } from '../components/status';
import { useLanguage, useText } from '../shell/appearance';
import { backupsText } from './texts';

const TONES: Record<CoverageStatus, Tone> = {
  none: 'neutral',
  saving: 'accent',
  ready: 'success',
  home: 'warning',
  'too-large': 'warning',
  off: 'neutral',
};

interface ProjectCoverageProps {
  project: Project;
  label?: ReactNode;
  /** More controls. */
  children?: ReactNode;
}

/** A `Row` that says what of a project is backed up, and what is not. */
export function ProjectCoverage({ project: { root, name }, label, children }: ProjectCoverageProps): ReactElement {
  const text = useText(backupsText);
  const language = useLanguage();
  const shortPath = useShortPath();
  const { data: coverage, error } = useQuery('backups.coverage', { project: root });
  const settings = useQuery('backups.settings').data;
  if (!coverage || !settings) return <Row label={label ?? text.coverage} hint={error?.[language]} />;
  const { status, progress, files, unsaved, unsavedCount, skippedFolders } = coverage;
  const listed = (title: string, paths: string[]): ReactNode =>
    paths.length > 0 && (
      <div>
        {title} <span className="font-mono">{paths.map((path) => shortPath(path, root)).join(', ')}</span>
      </div>
    );
  const hint = (
    <div className="flex flex-col gap-0.5">
      {status === 'ready' ? text.covers(files, formatBytes(settings.maxFileMb * MB)) : text.statusHints[status]}
      {status === 'saving' && <Progress label={text.snapshotOf(name)} fraction={progress ?? undefined} />}
      {listed(text.unsavedFiles(unsavedCount), unsaved)}
      {listed(text.skippedFolders, skippedFolders)}
    </div>
  );
  const shown = unsavedCount > 0 ? 'too-large' : status;
  return (
    <Row label={label ?? text.coverage} hint={hint}>
      <Badge tone={TONES[shown]}>{text.statuses[shown]}</Badge>
      {children}
    </Row>
  );
}
