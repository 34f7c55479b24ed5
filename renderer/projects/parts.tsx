import { Pencil, Plus, RefreshCw, Trash2 } from 'lucide-react';
import type { MouseEvent, ReactElement, ReactNode } from 'react';
import type { Detection, ProjectActivity, ProjectState } from '../../src/features/projects/calls';
import { formatDuration } from '../../src/lib/text/duration';
import type { Query } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { Checkbox } from '../components/fields';
import { Card, Section } from '../components/layout';
import { useShortPath } from '../components/path';
import { Badge, ErrorNote, Progress, type Tone } from '../components/status';
import { Time } from '../components/time';
import { useLanguage, useText } from '../shell/appearance';
import { projectsText } from './texts';

const REASONS_SHOWN = 3;

export interface TabProps {
  project: ProjectState;
  activity: ProjectActivity;
  detection: Query<Detection>;
  /** Counts the times the person has asked to look again. */
  looks: number;
  onLookAgain(): void;
}

/** Rows in a card, or a line that says what will appear there. */
export function Rows({ empty, children }: { empty: string; children: ReactElement[] }): ReactElement {
  if (children.length > 0) return <Card>{children}</Card>;
  return <p className="rounded-lg border border-dashed px-3 py-2 text-muted text-xs">{empty}</p>;
}

interface DetectedProps extends Pick<TabProps, 'detection' | 'onLookAgain'> {
  empty: string;
  children(detection: Detection): ReactElement[];
}

export function DetectedSection({ detection, onLookAgain, empty, children }: DetectedProps): ReactElement {
  const text = useText(projectsText);
  return (
    <Section title={text.detected} actions={<IconButton icon={RefreshCw} label={text.refresh} onClick={onLookAgain} />}>
      <ErrorNote error={detection.error} />
      {detection.isLoading && !detection.data && <Progress label={text.detecting} />}
      {detection.data && <Rows empty={empty}>{children(detection.data)}</Rows>}
    </Section>
  );
}

export function Because({ files, root }: { files: string[]; root: string }): ReactElement {
  const text = useText(projectsText);
  const shortPath = useShortPath();
  const rest = files.length - REASONS_SHOWN;
  return (
    <div>
      {text.because}{' '}
      <span className="font-mono">
        {files
          .slice(0, REASONS_SHOWN)
          .map((file) => shortPath(file, root))
          .join(', ')}
      </span>
      {rest > 0 && ` ${text.more(rest)}`}
    </div>
  );
}

export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactElement {
  return (
    <Button icon={Plus} aria-label={label} onClick={onClick}>
      {useText(projectsText).add}
    </Button>
  );
}

interface EntryProps {
  name: string;
  onEdit(): void;
  onRemove(): void;
  children: ReactNode;
}

/** Something the person wrote: a command or a variable. */
export function Entry({ name, onEdit, onRemove, children }: EntryProps): ReactElement {
  const text = useText(projectsText);
  const remove = ({ currentTarget }: MouseEvent): void => {
    // To the section's Add. Left here, the focus would land on the next entry's Remove.
    currentTarget.closest('section')?.querySelector('button')?.focus();
    onRemove();
  };
  return (
    <div className="flex items-center gap-1 py-1 pr-1.5 pl-3 font-mono text-xs">
      <span className="mr-2 max-w-[50%] shrink-0 truncate font-semibold">{name}</span>
      <span className="min-w-0 flex-1 text-muted [overflow-wrap:anywhere]">{children}</span>
      <IconButton icon={Pencil} label={text.edit(name)} onClick={onEdit} />
      <IconButton icon={Trash2} label={text.remove(name)} onClick={remove} />
    </div>
  );
}

interface RunRowProps {
  run: { at: number; durationMs: number };
  subject: ReactNode;
  by: string;
  badge: string;
  tone: Tone;
  children?: ReactNode;
}

export function RunRow({ run, subject, by, badge, tone, children }: RunRowProps): ReactElement {
  const language = useLanguage();
  return (
    <div className="flex flex-col gap-1 px-3 py-1.5 text-xs">
      <div className="flex flex-wrap items-center gap-x-2">
        <div className="flex min-w-0 flex-1 basis-48 items-center gap-2">
          <Badge tone={tone}>{badge}</Badge>
          {subject}
        </div>
        <div className="flex min-w-0 gap-1 whitespace-nowrap text-muted">
          <span title={by} className="max-w-44 truncate">
            {by}
          </span>
          · {formatDuration(run.durationMs, language)} · <Time at={run.at} />
        </div>
      </div>
      {children}
    </div>
  );
}

/** A checkbox for one tool. It has effect only while the feature's main switch is on. */
export function UseBox({
  name,
  ...box
}: {
  name: string;
  checked: boolean;
  onChange(isUsed: boolean): void;
}): ReactElement {
  const text = useText(projectsText);
  return (
    <Checkbox {...box}>
      <span aria-hidden className="whitespace-nowrap text-muted text-xs">
        {text.use}
      </span>
      <span className="sr-only">{`${text.use} ${name}`}</span>
    </Checkbox>
  );
}
