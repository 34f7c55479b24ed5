import { Archive, BellRing, CheckCheck, History, type LucideIcon, Moon, SunMoon, Volume2 } from 'lucide-react';
import { SIDEBAR_VIEWS } from '../../src/core/views';
import type { Overview } from '../../src/features/alerts/calls';
import { QUIET_WORDS } from '../../src/features/alerts/wording';
import type { Language } from '../../src/lib/text/localized';
import { call } from '../bridge/call';
import { attempt, toast } from '../components/toast';
import { boardText } from '../inbox/board-texts';
import { markSeen, openSession } from '../inbox/session-actions';
import { viewKeys } from './keys';
import { navigate, openView } from './navigation';
import { shellText } from './texts';
import { VIEW_TABLE } from './views';

const HOUR_MS = 3_600_000;

export interface Command {
  label: string;
  icon: LucideIcon;
  keys?: string;
  run(): unknown;
}

export function viewCommands(language: Language): Command[] {
  const { views } = shellText[language];
  const tab = (name: string) => (): void => navigate({ view: 'inbox', params: { tab: name } });
  return [
    ...SIDEBAR_VIEWS.map((view) => ({
      label: views[view],
      icon: VIEW_TABLE[view].icon,
      keys: viewKeys(view),
      run: () => openView(view),
    })),
    { label: boardText[language].ended, icon: Archive, run: tab('ended') },
    { label: boardText[language].tabs.history, icon: History, run: tab('history') },
  ];
}

async function goToNext(language: Language): Promise<void> {
  const sessionId = await call('board.next', {});
  if (sessionId === null) toast(shellText[language].palette.nobodyWaits);
  else await call('board.goTo', { sessionId }).catch(() => openSession(sessionId));
}

export function actionCommands(language: Language, overview: Overview | undefined): Command[] {
  const text = shellText[language].palette;
  const quiet = QUIET_WORDS[language];
  const isQuiet = overview?.quiet.reason === 'manual';
  const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  return [
    { label: text.next, icon: BellRing, run: () => attempt(goToNext(language)) },
    { label: text.markAllSeen, icon: CheckCheck, run: () => markSeen() },
    {
      label: `${quiet.quiet}: ${isQuiet ? quiet.quietOff : quiet.quietFor[60]}`,
      icon: Moon,
      run: () => attempt(call('inbox.setQuietUntil', { until: isQuiet ? 0 : Date.now() + HOUR_MS })),
    },
    {
      label: overview?.muted ? text.unmute : quiet.mute,
      icon: Volume2,
      run: () => attempt(call('preferences.setAlerts', { muted: !overview?.muted })),
    },
    { label: text.themes[theme], icon: SunMoon, run: () => attempt(call('app.setAppearance', { theme })) },
  ];
}
