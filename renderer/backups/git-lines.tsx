import { GitBranch, GitCommitHorizontal } from 'lucide-react';
import type { ReactElement } from 'react';
import type { DroppedCommits, GitEvent, GitLine } from '../../src/features/backups/types';
import { droppedText, GIT_EVENTS } from '../../src/features/backups/wording';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { Card } from '../components/layout';
import { Badge } from '../components/status';
import { attempt, toast } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { nameOf } from './restoring';
import { backupsText } from './texts';

function EventRow({ event: { kind, subject, commit, files } }: { event: GitEvent }): ReactElement {
  const text = useText(backupsText);
  return (
    <div className="flex h-9 items-center gap-2 px-3">
      <GitCommitHorizontal className="text-muted" />
      <span className="shrink-0 font-medium">{useText(GIT_EVENTS[kind])}</span>
      <span className="min-w-0 flex-1 truncate">
        <VisibleText>{kind === 'clone' ? nameOf(subject) : subject}</VisibleText>
      </span>
      <span className="shrink-0 text-muted text-xs">{text.files(files)}</span>
      <code className="shrink-0 text-muted text-xs">{commit.slice(0, 7)}</code>
    </div>
  );
}

export function DroppedRow({ dropped }: { dropped: DroppedCommits }): ReactElement {
  const text = useText(backupsText);
  const what = droppedText(dropped)[useLanguage()];
  const { id, subject, tip, recoveredAs } = dropped;
  const recover = (): Promise<unknown> =>
    attempt(call('backups.recoverCommits', { id }).then((name) => toast(text.recoveredAs(name))));
  return (
    <div className="flex min-h-9 items-center gap-2 py-1 pr-1 pl-3">
      <GitBranch className="text-warning" />
      <span className="min-w-0 flex-1 truncate" title={subject}>
        <VisibleText>{what}</VisibleText>
        <span className="ml-2 text-muted">
          <VisibleText>{subject}</VisibleText>
        </span>
      </span>
      {recoveredAs && <Badge tone="success">{recoveredAs}</Badge>}
      <code className="shrink-0 text-muted text-xs">{tip.slice(0, 7)}</code>
      <Button aria-label={`${text.bringBack}: ${what}`} onClick={recover}>
        {text.bringBack}
      </Button>
    </div>
  );
}

/** What git did during one call: a line for each step, in place of the files that it changed. */
export function GitLines({ lines }: { lines: GitLine[] }): ReactElement {
  return (
    <Card>
      {lines
        .flatMap((line) => line.events)
        .map((event, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a call's events never change, and two can be alike.
          <EventRow key={at} event={event} />
        ))}
      {lines
        .flatMap((line) => line.dropped)
        .map((dropped) => (
          <DroppedRow key={dropped.id} dropped={dropped} />
        ))}
    </Card>
  );
}
