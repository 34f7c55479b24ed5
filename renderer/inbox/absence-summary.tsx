import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Absence } from '../../src/features/board/types';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { call } from '../bridge/call';
import { IconButton } from '../components/button';
import { classes } from '../components/classes';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { boardText } from './board-texts';
import { openSession } from './session-actions';

const COLOURS = { waiting: 'text-warning', failed: 'text-danger', done: 'text-success' };

export function AbsenceSummary({ absence: { groups } }: { absence: Absence }): ReactElement {
  const text = useText(boardText);
  return (
    <section
      aria-label={text.away}
      className="flex shrink-0 items-center gap-4 border-b bg-panel py-0.5 pr-2 pl-4 text-xs"
    >
      <div className="flex min-w-0 flex-1 items-center gap-x-4 max-sm:flex-wrap max-sm:gap-x-2">
        <h2 className="shrink-0 font-semibold max-sm:w-full">{text.away}</h2>
        {groups.map(({ status, count, first }) => (
          <p key={status} className="flex min-w-0 gap-1.5">
            <span className={classes('shrink-0 font-medium', COLOURS[status])}>{text.awayCounts[status](count)}</span>
            <button
              type="button"
              className="truncate text-muted hover:text-ink hover:underline max-sm:hidden"
              onClick={() => openSession(first.id)}
            >
              {revealHidden(first.name)}
            </button>
            {count > 1 && <span className="text-muted max-sm:hidden">+{count - 1}</span>}
          </p>
        ))}
      </div>
      <IconButton icon={X} label={text.dismiss} onClick={() => attempt(call('board.dismissAbsence'))} />
    </section>
  );
}
