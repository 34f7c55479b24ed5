import type { ViewLink } from '../../core/views';
import type { Alert } from '../../features/alerts/types';
import type { EngineLink } from './engine-link';
import { openMainWindow } from './main-window';
import { showNotification } from './notifications';

const pageOf = (session: string, more = {}): ViewLink => ({ view: 'inbox', params: { session, ...more } });

/** Takes the person to a session, from the tray's menu, the hotkey or a notification. */
export class SessionOpener {
  private last: string | undefined;

  constructor(private readonly engine: EngineLink) {}

  /** Its request in the popup, or else its terminal, or else its page. */
  goTo(sessionId: string): Promise<void> {
    return this.engine.call('board.goTo', { sessionId }).catch(() => openMainWindow(pageOf(sessionId)));
  }

  async goToNext(): Promise<void> {
    this.last = (await this.engine.call('board.next', { after: this.last })) ?? undefined;
    return this.last === undefined ? openMainWindow({ view: 'inbox' }) : this.goTo(this.last);
  }

  notify(alert: Alert): void {
    showNotification(
      alert,
      () => this.open(alert),
      (text) => this.reply(alert, text),
    );
  }

  private async open({ id, kind, sessionId, promptId }: Alert): Promise<void> {
    const { engine } = this;
    engine.call('inbox.markRead', { id });
    if (kind === 'finished') return openMainWindow(await engine.call('board.placeOf', { sessionId, promptId }));
    if (kind === 'failed' || kind === 'idle') return this.goTo(sessionId);
    // A request's popup is up already, so its notification leads to the terminal.
    await engine.call('inbox.jump', { sessionId }).catch(() => openMainWindow(pageOf(sessionId)));
  }

  /** A reply that could not be sent waits on the session's page, with the reason. */
  private async reply({ sessionId }: Alert, text: string): Promise<void> {
    const obstacle = await this.engine.call('board.reply', { sessionId, text }).catch(() => 'unconfirmed');
    if (obstacle) openMainWindow(pageOf(sessionId, { draft: text, obstacle }));
  }
}
