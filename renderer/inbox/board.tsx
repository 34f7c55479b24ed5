import { Inbox, Lightbulb } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { useQuery } from '../bridge/use-query';
import { classes } from '../components/classes';
import { EmptyState, ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { AbsenceSummary } from './absence-summary';
import { boardText } from './board-texts';
import { SessionRow } from './session-row';
import { useChanges, useRecheck } from './use-board';

const KEYS = { move: '↑ ↓', open: '↵', reply: 'R', terminal: 'T', seen: 'E' } as const;

function Footer({ hasRows, unreadNotes }: { hasRows: boolean; unreadNotes: number }): ReactElement {
  const text = useText(boardText);
  return (
    <footer
      className={classes(
        'flex h-7 shrink-0 items-center gap-3 whitespace-nowrap border-t px-4 text-muted text-xs',
        unreadNotes === 0 && 'max-sm:hidden',
      )}
    >
      {unreadNotes > 0 && (
        <button
          type="button"
          className="flex items-center gap-1 font-medium text-accent hover:underline"
          onClick={() => navigate({ view: 'inbox', params: { tab: 'history', unread: '1' } })}
        >
          <Lightbulb className="size-3.5!" />
          {text.notes(unreadNotes)}
        </button>
      )}
      <span className="flex-1" />
      {hasRows &&
        Object.entries(KEYS).map(([action, key]) => (
          <span key={action} className="max-sm:hidden">
            <kbd className="rounded bg-hover px-1 font-sans">{key}</kbd> {text.keys[action as keyof typeof KEYS]}
          </span>
        ))}
    </footer>
  );
}

/** Before any row has the keyboard, the down arrow gives it to the first. */
function enterList(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.key !== 'ArrowDown' || event.defaultPrevented || !target.matches('body, main, nav *, [data-holds-focus]'))
    return;
  event.preventDefault();
  document.querySelector<HTMLElement>('main li button')?.focus();
}

export function Board(): ReactElement {
  const text = useText(boardText);
  const { data, error } = useQuery('board.rows');
  const { rows = [], absence, unreadNotes = 0 } = data ?? {};
  const changesOf = useChanges(rows.map(({ id }) => id));
  useRecheck('board.rows', rows.length > 0);
  useEffect(() => {
    addEventListener('keydown', enterList);
    return () => removeEventListener('keydown', enterList);
  }, []);
  return (
    <>
      <ErrorNote error={error} className="m-4" />
      {absence && <AbsenceSummary absence={absence} />}
      {data && rows.length === 0 && (
        <EmptyState icon={Inbox} title={text.noSessions}>
          {text.noSessionsDetail}
        </EmptyState>
      )}
      {rows.length > 0 && (
        <ul aria-label={text.live} className="min-h-0 flex-1 overflow-y-auto">
          {rows.map((row) => (
            <SessionRow key={row.id} row={row} changes={changesOf(row.id)} />
          ))}
        </ul>
      )}
      {(rows.length > 0 || unreadNotes > 0) && <Footer hasRows={rows.length > 0} unreadNotes={unreadNotes} />}
    </>
  );
}
