import type { ReactElement } from 'react';
import icon from '../../assets/icon.svg';
import { VIEWS } from '../../src/features/inbox/types';
import { classes } from '../components/classes';
import { shellText } from '../locales/shell';
import { useText } from './appearance';
import { navigate, usePlace } from './navigation';
import { VIEW_TABLE } from './views';

export function Sidebar(): ReactElement {
  const text = useText(shellText);
  const current = usePlace((place) => place.view);
  return (
    <nav aria-label={text.navigation} className="flex w-40 shrink-0 flex-col gap-0.5 border-r bg-panel p-2">
      <div className="mb-1 flex h-9 items-center gap-2 px-1.5 font-semibold">
        <img src={icon} alt="" className="size-5" />
        Hooktray
      </div>
      {VIEWS.map((view) => {
        const Icon = VIEW_TABLE[view].icon;
        return (
          <button
            key={view}
            type="button"
            aria-current={view === current ? 'page' : undefined}
            onClick={() => navigate({ view })}
            className={classes(
              'flex h-8 items-center gap-2 rounded-md px-2 font-medium',
              view === current ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink',
            )}
          >
            <Icon />
            {text.views[view]}
          </button>
        );
      })}
    </nav>
  );
}
