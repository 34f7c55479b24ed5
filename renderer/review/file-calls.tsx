import type { ReactElement } from 'react';
import type { FileCall } from '../../src/features/backups/review/types';
import type { Turn } from '../../src/features/backups/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { classes } from '../components/classes';
import { Highlighted } from '../components/code';
import { Time } from '../components/time';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { reviewText } from './texts';

interface FileCallsProps {
  calls: FileCall[];
  turns: Turn[];
  sessionId: string;
}

/** Each leads to that call's own change, in Backups. One without a command is told by its prompt. */
export function FileCalls({ calls, turns, sessionId }: FileCallsProps): ReactElement {
  return (
    <ol aria-label={useText(reviewText).callList} className="max-h-40 shrink-0 overflow-y-auto border-b py-1">
      {calls.map(({ callId, turnId, toolUseId, tool, summary, at }) => (
        <li key={callId}>
          <button
            type="button"
            className="flex h-7 w-full items-center gap-2 px-4 text-left hover:bg-panel"
            onClick={() => navigate({ view: 'backups', params: { session: sessionId, call: toolUseId } })}
          >
            <span className="max-w-1/2 truncate font-medium">{tool}</span>
            <span className={classes('min-w-0 flex-1 truncate text-xs', summary ? 'font-mono' : 'text-muted')}>
              {summary ? (
                <Highlighted language="bash">{oneLine(summary, 300)}</Highlighted>
              ) : (
                <VisibleText>{oneLine(turns.find(({ id }) => id === turnId)?.prompt ?? '', 300)}</VisibleText>
              )}
            </span>
            <Time at={at} className="shrink-0 text-muted text-xs" />
          </button>
        </li>
      ))}
    </ol>
  );
}
