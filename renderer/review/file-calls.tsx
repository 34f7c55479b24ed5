import type { ReactElement } from 'react';
import type { FileCall } from '../../src/features/backups/review/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { Highlighted } from '../components/code';
import { Time } from '../components/time';
import { useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { reviewText } from './texts';

/** Each leads to that call's own change, in Backups. */
export function FileCalls({ calls, sessionId }: { calls: FileCall[]; sessionId: string }): ReactElement {
  return (
    <ol aria-label={useText(reviewText).callList} className="max-h-40 shrink-0 overflow-y-auto border-b py-1">
      {calls.map(({ callId, toolUseId, tool, summary, at }) => (
        <li key={callId}>
          <button
            type="button"
            className="flex h-7 w-full items-center gap-2 px-4 text-left hover:bg-panel"
            onClick={() => navigate({ view: 'backups', params: { session: sessionId, call: toolUseId } })}
          >
            <span className="max-w-1/2 truncate font-medium">{tool}</span>
            <code className="min-w-0 flex-1 truncate text-xs">
              <Highlighted language="bash">{oneLine(summary, 300)}</Highlighted>
            </code>
            <Time at={at} className="shrink-0 text-muted text-xs" />
          </button>
        </li>
      ))}
    </ol>
  );
}
