import {
  FileDiff,
  FolderGit2,
  History,
  Inbox,
  KeyRound,
  type LucideIcon,
  Settings,
  Shield,
  SquareTerminal,
  Webhook,
} from 'lucide-react';
import { type ComponentType, useEffect } from 'react';
import { create } from 'zustand';
import { VIEWS, type View } from '../../src/core/views';
import { call } from '../bridge/call';
import { attempt } from '../components/toast';
import InboxView from '../inbox/inbox-view';

export const VIEW_TABLE: Record<View, { icon: LucideIcon; load(): Promise<{ default: ComponentType }> }> = {
  inbox: { icon: Inbox, load: async () => ({ default: InboxView }) },
  hooks: { icon: Webhook, load: () => import('../hooks/hooks-view') },
  backups: { icon: History, load: () => import('../backups/backups-view') },
  log: { icon: SquareTerminal, load: () => import('../log/log-view') },
  guard: { icon: Shield, load: () => import('../guard/guard-view') },
  permissions: { icon: KeyRound, load: () => import('../permissions/permissions-view') },
  projects: { icon: FolderGit2, load: () => import('../projects/projects-view') },
  settings: { icon: Settings, load: () => import('../settings/settings-view') },
  review: { icon: FileDiff, load: () => import('../review/review-view') },
};

/** The engine ends its workers when they are idle. These calls start them before a view has to wait for one. */
const WAKE: Partial<Record<View, () => Promise<unknown>>> = {
  backups: () => call('backups.snapshotsUnderWay'),
  log: () => call('log.list', { filter: {}, limit: 1 }),
  permissions: () => call('permissions.preview', { edits: [] }),
  hooks: () => call('hooks.overview', {}),
};

const wakeWorkers = (views: readonly View[] = VIEWS): unknown =>
  Promise.allSettled(views.map((view) => WAKE[view]?.()));

const PRELOAD_AFTER_MS = 300;

const useLoaded = create<Partial<Record<View, ComponentType>>>(() => ({ inbox: InboxView }));

async function load(view: View): Promise<void> {
  useLoaded.setState({ [view]: (await VIEW_TABLE[view].load()).default });
}

let hasPreloaded = false;

async function preload(): Promise<void> {
  hasPreloaded = true;
  await Promise.allSettled(VIEWS.map(load));
  wakeWorkers();
  addEventListener('focus', () => wakeWorkers());
}

/** A view's component once it has loaded. The others follow soon after. Not `lazy`, whose fallback stays 300 ms. */
export function useView(view: View): ComponentType | undefined {
  useEffect(() => {
    if (!useLoaded.getState()[view]) wakeWorkers([view]);
    attempt(load(view));
    // Counted anew from each change of view, so that it never competes with the one being opened.
    const timer = hasPreloaded ? undefined : setTimeout(preload, PRELOAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [view]);
  return useLoaded((loaded) => loaded[view]);
}
