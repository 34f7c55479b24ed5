import { type ReactElement, useEffect } from 'react';
import icon from '../../assets/icon.svg';
import { SIDEBAR_VIEWS } from '../../src/core/views';
import { isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { classes } from '../components/classes';
import { useText } from './appearance';
import { openView, usePlace } from './navigation';
import { shellText } from './texts';
import { VIEW_TABLE } from './views';

export function Sidebar(): ReactElement {
  const text = useText(shellText);
  const current = usePlace((place) => place.view);
  const unread = useQuery('inbox.overview').data?.unread ?? 0;
  const hasDrafts = useQuery('hooks.hasDrafts').data;
  useEffect(() => {
    // A browser keeps these keys for its tabs.
    if (!isDesktop) return;
    const onKey = ({ ctrlKey, metaKey, altKey, key }: KeyboardEvent): void => {
      const view = (ctrlKey || metaKey) && !altKey ? SIDEBAR_VIEWS[Number(key) - 1] : undefined;
      if (view) openView(view);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <nav
      aria-label={text.navigation}
      className="flex w-40 shrink-0 flex-col gap-0.5 border-r bg-panel p-2 max-[900px]:w-12"
    >
      <div className="mb-1 flex h-9 items-center gap-2 px-1.5 font-semibold">
        <img src={icon} alt="" className="size-5" />
        <span className="max-[900px]:hidden">Hooktray</span>
      </div>
      {SIDEBAR_VIEWS.map((view) => {
        const Icon = VIEW_TABLE[view].icon;
        return (
          <button
            key={view}
            type="button"
            title={text.views[view]}
            aria-current={view === current ? 'page' : undefined}
            onClick={() => openView(view)}
            className={classes(
              'relative flex h-8 items-center gap-2 rounded-md px-2 font-medium',
              view === current ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink',
            )}
          >
            <Icon />
            <span className="max-[900px]:sr-only">{text.views[view]}</span>
            {view === 'inbox' && unread > 0 && (
              <span
                role="img"
                aria-label={text.unread(unread)}
                className="ml-auto rounded-full bg-accent-fill px-1.5 text-white text-xs max-[900px]:absolute max-[900px]:-top-1 max-[900px]:-right-1.5 max-[900px]:px-1 max-[900px]:text-[10px] max-[900px]:leading-3.5"
              >
                {unread > 99 ? '99+' : unread}
              </span>
            )}
            {view === 'hooks' && view !== current && hasDrafts && (
              <span
                role="img"
                aria-label={text.unsaved}
                title={text.unsaved}
                className="ml-auto size-2 rounded-full bg-warning max-[900px]:absolute max-[900px]:top-0.5 max-[900px]:right-0.5"
              />
            )}
          </button>
        );
      })}
    </nav>
  );
}
