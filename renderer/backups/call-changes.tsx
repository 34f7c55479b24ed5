import { type ReactElement, type ReactNode, useState } from 'react';
import type { Input } from '../../src/core/api/contract';
import type { Change } from '../../src/features/backups/types';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Card, Section } from '../components/layout';
import { Path } from '../components/path';
import { ErrorNote } from '../components/status';
import { commonText } from '../components/texts';
import { useText } from '../shell/appearance';
import { ChangeRow } from './change-row';
import { GitLines } from './git-lines';
import { backupsText } from './texts';
import { UndoButton } from './undo-dialog';

const CHANGES_AT_FIRST = 100;
/** With no more changes than this, their diffs are open from the start. */
export const FEW_CHANGES = 3;

/** The newest changes that fit a filter, and a footer with the error or the button for more. */
export function useChanges(filter: Omit<Input<'backups.changes'>, 'limit'>): { changes: Change[]; footer: ReactNode } {
  const text = useText(backupsText);
  const [limit, setLimit] = useState(CHANGES_AT_FIRST);
  const { data = [], error } = useQuery('backups.changes', { ...filter, limit });
  const more = data.length === limit && <Button onClick={() => setLimit(limit * 4)}>{text.showMore}</Button>;
  return { changes: data, footer: error ? <ErrorNote error={error} /> : more };
}

export function FilesOfCall({ changes, startsOpen }: { changes: Change[]; startsOpen: boolean }): ReactElement {
  return (
    <Card>
      {[...changes]
        .sort((a, b) => a.path.localeCompare(b.path) || a.id - b.id)
        .map((change) => (
          <ChangeRow key={change.id} change={change} startsOpen={startsOpen && change.type !== 'folder'}>
            <Path path={change.type === 'folder' ? `${change.path}/` : change.path} root={change.project} />
          </ChangeRow>
        ))}
    </Card>
  );
}

/** The files that one tool call changed, with diffs and restore buttons. Nothing if it changed none. */
export function CallChanges({ sessionId, toolUseId }: { sessionId: string; toolUseId: string }): ReactNode {
  const text = useText(backupsText);
  const common = useText(commonText);
  const { changes, footer } = useChanges({ sessionId, toolUseId });
  const [first] = changes;
  const git = useQuery('backups.gitLines', { sessionId, toolUseId });
  const lines = (!git.isLoading && git.data) || [];
  const hasChanges = first?.toolUseId === toolUseId;
  const callId = hasChanges ? first.callId : lines[0]?.callId;
  if (callId === undefined) return null;
  return (
    <Section title={common.changes} actions={<UndoButton label={text.undoCall} scope={{ kind: 'call', callId }} />}>
      {lines.length > 0 && <GitLines lines={lines} />}
      {hasChanges && <FilesOfCall changes={changes} startsOpen={changes.length <= FEW_CHANGES} />}
      {footer}
    </Section>
  );
}
