import { Notification } from 'electron';
import type { Alert } from '../../features/alerts/types';
import { outputOf } from '../../lib/system/program-output';
import { appFile } from '../../store/locations';
import { notificationBody, scriptedNotification } from './notification-text';

const MAX_KEPT = 50;

/** Kept, because a notification that is garbage-collected no longer reports its click. */
const shown = new Map<number, Notification>();

export function withdrawNotification(id: number): void {
  shown.get(id)?.close();
  shown.delete(id);
}

export function showNotification(
  { id, title, body, canReply }: Alert,
  onClick: () => void,
  onReply: (text: string) => void,
): void {
  if (!Notification.isSupported()) return;
  withdrawNotification(id);
  const [oldest] = shown.keys();
  if (oldest !== undefined && shown.size >= MAX_KEPT) withdrawNotification(oldest);
  const notification = new Notification({
    title,
    body: notificationBody(body, process.platform),
    // Hooktray plays its own sound. macOS shows the app's icon by itself.
    silent: true,
    hasReply: canReply,
    icon: process.platform === 'darwin' ? undefined : appFile('assets', 'icons', 'notification.png'),
  });
  shown.set(
    id,
    notification.on('click', onClick).on('reply', (_event, text) => onReply(text)),
  );
  // macOS shows notifications only from a signed app, which one installed through npm is not.
  if (process.platform === 'darwin')
    notification.on('failed', () => outputOf('osascript', scriptedNotification(title, body)));
  notification.show();
}
