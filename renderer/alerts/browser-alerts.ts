import { create } from 'zustand';
import icon from '../../assets/icons/notification.png';
import type { WindowPush } from '../../src/core/api/bridge';
import { call, onPush } from '../bridge/call';
import { useLink } from '../bridge/http-bridge';
import { attempt } from '../components/toast';
import { useLanguage } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { shellText } from '../shell/texts';
import { speakInBrowser } from './browser-voices';
import { playSound } from './sounds';

export const useNotificationPermission = create<NotificationPermission>(
  () => window.Notification?.permission ?? 'denied',
);

export async function askForNotifications(): Promise<void> {
  useNotificationPermission.setState(await Notification.requestPermission(), true);
}

const shown = new Map<number | string, Notification>();

function notify(id: number | string, title: string, body: string, onClick?: () => void): void {
  if (window.Notification?.permission !== 'granted') return;
  const notification = new Notification(title, {
    body,
    icon,
    tag: String(id),
    silent: true,
    requireInteraction: id === 'link',
  });
  notification.onclose = () => shown.get(id) === notification && shown.delete(id);
  notification.onclick = () => {
    window.focus();
    onClick?.();
  };
  shown.set(id, notification);
}

function present(push: WindowPush): void {
  if (push.type === 'sound') playSound(push.sound);
  if (push.type === 'speak') speakInBrowser(push.utterance);
  if (push.type === 'withdraw') shown.get(push.id)?.close();
  if (push.type === 'alert') {
    const { id, kind, title, body, sessionId, promptId } = push.alert;
    const turn = { sessionId, promptId: kind === 'finished' ? promptId : undefined };
    notify(id, title, body, () => attempt(call('board.placeOf', turn).then(navigate)));
  }
}

function presentLink(state: string, before: string): void {
  if (state === 'up') shown.get('link')?.close();
  if (before !== 'up') return;
  const text = shellText[useLanguage.getState()];
  notify('link', text.linkDown, text.linkDownDetail);
  playSound('fall');
}

/** Resolves once `isMet` holds for the link's state. */
function linkIs(isMet: (state: string) => boolean): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!isMet(useLink.getState().state)) return;
      stop();
      resolve();
    };
    const stop = useLink.subscribe(check);
    check();
  });
}

async function presentUntilRefused(): Promise<void> {
  const stops = [
    onPush(present),
    useLink.subscribe(({ state }, before) => state !== before.state && presentLink(state, before.state)),
  ];
  call('app.setLocale', {
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  }).catch(() => {});
  await linkIs((state) => state === 'refused');
  for (const stop of stops) stop();
}

/**
 * Does in a browser what the tray app does natively. Of several tabs, only one notifies and speaks, and never one that
 * is left over from an earlier launch.
 */
export async function startBrowserAlerts(): Promise<never> {
  for (;;) {
    await linkIs((state) => state === 'up');
    await navigator.locks.request('hooktray-alerts', presentUntilRefused);
  }
}
