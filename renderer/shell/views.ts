import { FolderGit2, History, Inbox, type LucideIcon, Settings, Shield, SquareTerminal, Webhook } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { View } from '../../src/features/inbox/types';
import InboxView from '../inbox/inbox-view';

export const VIEW_TABLE: Record<View, { icon: LucideIcon; component: ComponentType }> = {
  inbox: { icon: Inbox, component: InboxView },
  hooks: { icon: Webhook, component: lazy(() => import('../hooks/hooks-view')) },
  backups: { icon: History, component: lazy(() => import('../backups/backups-view')) },
  log: { icon: SquareTerminal, component: lazy(() => import('../log/log-view')) },
  guard: { icon: Shield, component: lazy(() => import('../guard/guard-view')) },
  projects: { icon: FolderGit2, component: lazy(() => import('../projects/projects-view')) },
  settings: { icon: Settings, component: lazy(() => import('../settings/settings-view')) },
};
