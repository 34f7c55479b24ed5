import { escapeMarkup } from '../../lib/text/quote';

/** Linux notification daemons read the body as markup. */
export function notificationBody(body: string, platform: NodeJS.Platform): string {
  return platform === 'linux' ? escapeMarkup(body) : body;
}

/** Arguments for `osascript`. The words stay outside the script. */
export function scriptedNotification(title: string, body: string): string[] {
  const script = 'on run argv\ndisplay notification (item 3 of argv) with title (item 2 of argv)\nend run';
  // The first argument ends the options, so that a title may start with a dash.
  return ['-e', script, 'hooktray', title, body];
}
