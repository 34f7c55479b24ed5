import { Search } from 'lucide-react';
import type { ReactElement } from 'react';
import icon from '../../assets/icon.svg';
import { SIDEBAR_VIEWS } from '../../src/core/views';
import { useQuery } from '../bridge/use-query';
import { classes } from '../components/classes';
import { useText } from './appearance';
import { PALETTE_KEYS, usePalette, viewKeys } from './keys';
import { openView, usePlace } from './navigation';
import { shellText } from './texts';
import { VIEW_TABLE } from './views';

const ITEM =
  'group relative flex h-7 shrink-0 items-center gap-2 rounded-md px-2 font-medium max-sm:h-10 max-sm:flex-1 max-sm:justify-center max-[900px]:h-8';
const QUIET = 'text-muted hover:bg-hover hover:text-ink';
const LABEL = 'max-[900px]:sr-only';
const KEYS = 'ml-auto font-normal font-sans text-[11px] text-muted max-[900px]:hidden';
const CORNER = 'max-[900px]:absolute max-[900px]:-top-0.5 max-[900px]:left-1/2 max-[900px]:ml-1';

/** With its names in a wide window, as icons in a narrow one, and along the bottom of a phone. */
export function Sidebar(): ReactElement {
  const text = useText(shellText);
  // A review is of a session, and so belongs to the Inbox.
  const current = usePlace(({ view }) => (view === 'review' ? 'inbox' : view));
  const needed = useQuery('inbox.overview').data?.needed ?? 0;
  const hasDrafts = useQuery('hooks.hasDrafts').data;
  return (
    <nav
      aria-label={text.navigation}
      className="flex shrink-0 gap-0.5 p-1 max-sm:order-last max-sm:border-t sm:w-12 sm:flex-col sm:p-2 min-[56.3125rem]:w-40"
    >
      <div className="flex h-10 items-center gap-2 px-1.5 font-semibold max-sm:hidden">
        <img src={icon} alt="" className="size-5" />
        <span className="max-[900px]:hidden">Hooktray</span>
      </div>
      <button
        type="button"
        title={`${text.palette.open} (${PALETTE_KEYS})`}
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => usePalette.setState({ isOpen: true })}
        className={classes(ITEM, QUIET, 'max-sm:order-last sm:mb-2')}
      >
        <Search />
        <span className={LABEL}>{text.palette.open}</span>
        <kbd aria-hidden className={KEYS}>
          {PALETTE_KEYS}
        </kbd>
      </button>
      {SIDEBAR_VIEWS.map((view) => {
        const Icon = VIEW_TABLE[view].icon;
        const keys = viewKeys(view);
        return (
          <button
            key={view}
            type="button"
            title={keys ? `${text.views[view]} (${keys})` : text.views[view]}
            aria-current={view === current ? 'page' : undefined}
            onClick={() => openView(view)}
            className={classes(
              ITEM,
              view === current ? 'bg-line/70 text-ink' : QUIET,
              view === 'settings' && 'sm:mt-auto',
            )}
          >
            <Icon className={classes(view === current && 'text-accent')} />
            <span className={LABEL}>{text.views[view]}</span>
            {view === 'inbox' && needed > 0 && (
              <span
                role="img"
                aria-label={text.needed(needed)}
                className={classes(
                  'ml-auto min-w-4 rounded-full bg-accent-fill px-1 text-center text-[11px] text-white leading-4 tabular-nums',
                  CORNER,
                )}
              >
                {needed > 99 ? '99+' : needed}
              </span>
            )}
            {view === 'hooks' && view !== current && hasDrafts && (
              <span
                role="img"
                aria-label={text.unsaved}
                title={text.unsaved}
                className={classes('ml-auto size-2 rounded-full bg-warning', CORNER)}
              />
            )}
          </button>
        );
      })}
    </nav>
  );
}
