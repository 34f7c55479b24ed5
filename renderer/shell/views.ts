import { FolderGit2, History, Inbox, type LucideIcon, Settings, Shield, SquareTerminal, Webhook } from 'lucide-react';
import { type ComponentType, useEffect } from 'react';
import { create } from 'zustand';
import { VIEWS, type View } from '../../src/features/inbox/types';
import { call } from '../bridge/call';
import { attempt } from '../components/toast';
import InboxView from '../inbox/inbox-view';

export const VIEW_TABLE: Record<View, { icon: LucideIcon; load(): Promise<{ default: ComponentType }> }> = {
  inbox: { icon: Inbox, load: async () => ({ default: InboxView }) },
  hooks: { icon: Webhook, load: () => import('../hooks/hooks-view') },
  backups: { icon: History, load: () => import('../backups/backups-view') },
  log: { icon: SquareTerminal, load: () => import('../log/log-view') },
  guard: { icon: Shield, load: () => import('../guard/guard-view') },
  projects: { icon: FolderGit2, load: () => import('../projects/projects-view') },
  settings: { icon: Settings, load: () => import('../settings/settings-view') },
};

/** The engine ends its workers when they are idle. These calls start them before a view has to wait for one. */
function wakeWorkers(): void {
  Promise.allSettled([
    call('backups.snapshotsUnderWay'),
    call('log.list', { filter: {}, limit: 1 }),
    call('hooks.overview', {}),
  ]);
}

const PRELOAD_AFTER_MS = 300;

const useLoaded = create<Partial<Record<View, ComponentType>>>(() => ({ inbox: InboxView }));

async function load(view: View): Promise<void> {
  useLoaded.setState({ [view]: (await VIEW_TABLE[view].load()).default });
}

/** A view's component once it has loaded. The others follow soon after. Not `lazy`, whose fallback stays 300 ms. */
export function useView(view: View): ComponentType | undefined {
  useEffect(() => void attempt(load(view)), [view]);
  useEffect(() => {
    const timer = setTimeout(() => Promise.allSettled(VIEWS.map(load)).then(wakeWorkers), PRELOAD_AFTER_MS);
    addEventListener('focus', wakeWorkers);
    return () => {
      clearTimeout(timer);
      removeEventListener('focus', wakeWorkers);
    };
  }, []);
  return useLoaded((loaded) => loaded[view]);
}
