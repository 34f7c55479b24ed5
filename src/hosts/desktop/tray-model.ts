import type { MenuItemConstructorOptions } from 'electron';
import type { ViewLink } from '../../core/views';
import type { Overview } from '../../features/alerts/calls';
import { FOREVER } from '../../features/alerts/quiet';
import { QUIET_WORDS } from '../../features/alerts/wording';
import type { ConnectionStatus } from '../../features/connection/types';
import type { LiveSession } from '../../features/sessions/types';
import { STATUS_WORDS } from '../../features/sessions/wording';
import { oneLine } from '../../lib/text/excerpt';
import { revealHidden } from '../../lib/text/hidden-characters';
import { projectName } from '../../store/project';
import { trayText } from './tray-text';

const MAX_LISTED_SESSIONS = 20;

export interface TrayState {
  overview: Overview;
  connection: ConnectionStatus['state'];
  guardPausedUntil: number | null;
  startsAtLogin: boolean;
}

export interface TrayActions {
  open(link?: ViewLink): void;
  showSession(sessionId: string): void;
  setQuietUntil(until: number): void;
  setMuted(muted: boolean): void;
  resumeGuard(): void;
  setStartAtLogin(enabled: boolean): void;
  quit(): void;
}

export type TrayIcon = 'idle' | 'working' | 'waiting' | 'quiet' | 'problem';

export function trayIcon({ overview, connection, guardPausedUntil }: TrayState): TrayIcon {
  if (overview.waiting > 0) return 'waiting';
  if (connection !== 'connected' || guardPausedUntil !== null) return 'problem';
  if (overview.quiet.reason) return 'quiet';
  return overview.sessions.some(({ status }) => status === 'working') ? 'working' : 'idle';
}

export function trayTooltip({ overview: { sessions, waiting, language } }: TrayState): string {
  const text = trayText[language];
  const working = sessions.filter(({ status }) => status === 'working').length;
  return ['Hooktray', waiting > 0 && text.waiting(waiting), working > 0 && text.working(working)]
    .filter(Boolean)
    .join(' · ');
}

function sessionLabel({ project, branch, firstPrompt }: LiveSession, status: string): string {
  const name = `${projectName(project)}${branch ? ` (${branch})` : ''}`;
  const label = [status, name, oneLine(firstPrompt, 40)].filter(Boolean).join(' · ');
  // A single ampersand would mark a menu shortcut.
  return revealHidden(label).replaceAll('&', '&&');
}

export function trayMenu(state: TrayState, actions: TrayActions): MenuItemConstructorOptions[] {
  const { overview, connection, guardPausedUntil } = state;
  const { language, quiet, sessions } = overview;
  const text = { ...trayText[language], ...QUIET_WORDS[language] };
  const clock = (at: number): string => new Date(at).toLocaleTimeString(language, { timeStyle: 'short' });
  const openSettings = (section: string) => (): void => actions.open({ view: 'settings', params: { section } });
  const items: (MenuItemConstructorOptions | false)[] = [
    { label: text.open, click: () => actions.open() },
    connection !== 'connected' && {
      label: connection === 'new' ? text.connect : text.repair,
      click: openSettings('connection'),
    },
    guardPausedUntil !== null && { label: text.guardPaused(clock(guardPausedUntil)), click: actions.resumeGuard },
    { type: 'separator' },
    sessions.length === 0 && { label: text.noSessions, enabled: false },
    ...sessions.slice(-MAX_LISTED_SESSIONS).map((session) => ({
      label: sessionLabel(session, STATUS_WORDS[language][session.status]),
      click: () => actions.showSession(session.id),
    })),
    { type: 'separator' },
    {
      label: quiet.reason && quiet.changesAt ? text.quietUntil(clock(quiet.changesAt)) : text.quiet,
      submenu: [
        ...Object.entries(text.quietFor).map(([minutes, label]) => ({
          label,
          click: () => actions.setQuietUntil(Date.now() + Number(minutes) * 60_000),
        })),
        {
          label: text.quietForever,
          type: 'checkbox',
          checked: quiet.reason === 'manual' && quiet.changesAt === null,
          click: ({ checked }) => actions.setQuietUntil(checked ? FOREVER : 0),
        },
        { label: text.quietOff, enabled: quiet.reason === 'manual', click: () => actions.setQuietUntil(0) },
        { type: 'separator' },
        { label: text.quietHours, click: openSettings('alerts') },
      ],
    },
    { label: text.mute, type: 'checkbox', checked: overview.muted, click: ({ checked }) => actions.setMuted(checked) },
    {
      label: text.startAtLogin,
      type: 'checkbox',
      checked: state.startsAtLogin,
      click: ({ checked }) => actions.setStartAtLogin(checked),
    },
    { type: 'separator' },
    { label: text.quit, click: actions.quit },
  ];
  return items.filter((item) => item !== false);
}
