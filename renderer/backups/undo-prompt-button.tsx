import type { ReactNode } from 'react';
import { useQuery } from '../bridge/use-query';
import { useText } from '../shell/appearance';
import { backupsText } from './texts';
import { UndoButton } from './undo-dialog';

/** Nothing unless the session's last prompt changed something. */
export function UndoLastPromptButton({ sessionId }: { sessionId: string }): ReactNode {
  const text = useText(backupsText);
  const turn = useQuery('backups.turns', { sessionId, limit: 1 }).data?.[0];
  return (
    turn?.sessionId === sessionId &&
    turn.isLatest && (
      <UndoButton label={text.undoLastPrompt} scope={{ kind: 'turn', turnId: turn.id }} subject={turn.prompt} />
    )
  );
}
