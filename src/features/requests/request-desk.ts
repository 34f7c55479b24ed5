import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { perEngine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import { recordOutcome, setUnread } from '../../core/notice-history';
import type { Outcome } from '../../core/notice-types';
import { isCertainMatch } from '../../core/open-calls';
import type { Answer } from '../../core/reply';
import { isRunning } from '../../lib/system/processes';
import { Problem } from '../../lib/text/problem';
import { isReachable, isWatching, raiseAlert, recordAlert, withdrawAlert } from '../alerts';
import { alertsSection } from '../alerts/settings';
import { waive } from '../guard';
import { guardSection } from '../guard/settings';
import { beginWait, endWait, readActivity } from '../sessions';
import { OUTCOMES, refuseUnfit } from './answers';
import type { Ask } from './ask';
import { deniedByPerson, deniedForSilence, recordSilence } from './denial';
import { followFiles } from './describe';
import { deliveryOf, forgetRequest, readRequest, storedRequests, storeRequest } from './left-open';
import { keepNote } from './notes';
import { summarize } from './summary';
import type { PendingRequest, WaitingRequest } from './types';

const CHECK_INTERVAL_MS = 200;
/** Finding out which pane is in front starts programs, so it is done less often. */
const PRESENCE_INTERVAL_MS = 800;
/** The notification and the sound use the same processes as the popup, and would hold up its first picture. */
const POPUP_HEAD_START_MS = 80;

/** Keeps the open requests, and sees to it that each ends once: answered here, left to the client, or denied for silence. */
class RequestDesk {
  private readonly asks = new Set<Ask>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly engine: Engine) {
    // The requests stay open in their terminals and are stored for the next engine, so no outcome is recorded.
    engine.stopping.signal.addEventListener('abort', () => {
      clearInterval(this.timer);
      for (const ask of this.asks) this.passOn(ask);
      this.asks.clear();
    });
  }

  /** Those in the popup, in the order they came. */
  get pending(): PendingRequest[] {
    return [...this.asks].flatMap(({ held }) => (held?.isShown ? held.request : []));
  }

  get waiting(): WaitingRequest[] {
    return [...this.asks].map(({ delivery: { sessionId, at }, held, denyAt }) => ({
      sessionId,
      since: at,
      place: held?.isShown ? 'popup' : 'terminal',
      canBringUp: held !== undefined,
      denyAt: held ? denyAt : null,
    }));
  }

  /** Watches the requests that an earlier engine left open. */
  adopt(): void {
    for (const stored of storedRequests(this.engine)) {
      const delivery = deliveryOf(stored);
      if (!delivery) continue;
      const ask = this.watch(delivery, stored.isInTerminal);
      // The session may have gone on while no engine was there to see it.
      const isWaiting = readActivity(this.engine.store.db, stored.sessionId)?.status === 'waiting';
      if (isWaiting) beginWait(delivery, this.engine);
      // With no text to remind of.
      Object.assign(ask, {
        alert: stored.alert && { ...stored.alert, body: '' },
        denyAt: stored.denyAt,
        wasReminded: true,
      });
      if (!isWaiting && !stored.subagent) this.close(ask);
    }
  }

  open(delivery: Delivery<'request'>): Ask {
    const { engine } = this;
    // An earlier engine has passed it on.
    const earlier = [...this.asks].find((ask) => ask.delivery.id === delivery.id);
    if (earlier) {
      delivery.at = earlier.delivery.at;
      delivery.call.id ??= earlier.delivery.call.id;
    }
    const ask = this.watch(delivery, earlier?.delivery.showsOwnDialog ?? false);
    beginWait(delivery, engine);
    const cause = summarize(delivery.call, delivery.project.root);
    if (earlier) {
      this.asks.delete(earlier);
      endWait(earlier.delivery, engine);
      Object.assign(ask, { alert: earlier.alert && { ...earlier.alert, ...cause }, denyAt: earlier.denyAt });
    }
    recordAlert(delivery, engine, cause, (alert) => Object.assign(ask, { alert }));
    this.store(ask, delivery.showsOwnDialog);
    delivery.signal.addEventListener('abort', () => this.close(ask));
    return ask;
  }

  denyUnanswered(ask: Ask, at: number): void {
    ask.denyAt = at;
    if (ask.held) ask.held.request.denyAt = at;
    this.store(ask, ask.delivery.showsOwnDialog);
  }

  /** Shows the request as soon as the person can be told. Resolves when the hook may return. */
  hold(ask: Ask, request: PendingRequest): Promise<void> {
    return new Promise((release) => {
      ask.held = { request, release, isShown: false, refresh: followFiles(request, ask.delivery, this.engine) };
      ask.attention = 'due';
      if (this.engine.stopping.signal.aborted) this.passOn(ask);
      else if (!this.asks.has(ask)) this.release(ask);
      else if (isReachable(this.engine, request.sessionId)) this.look(ask, () => this.tell(ask));
    });
  }

  /** Shows a session's oldest request in the popup, wherever the person is. Gives its id, if its hook still waits. */
  bringUp(sessionId: string): string | undefined {
    const ask = [...this.asks].find(({ delivery, held }) => held && delivery.sessionId === sessionId);
    if (!ask?.held) return undefined;
    ask.attention = 'settled';
    ask.held.isShown = true;
    this.announce();
    return ask.held.request.id;
  }

  answer(id: string, answer: Answer, via: 'popup' | 'hotkey'): void {
    const { ask, request } = this.find(id);
    if (answer.type === 'terminal') {
      this.leaveToTerminal(ask);
      return;
    }
    refuseUnfit(request, answer, via);
    const { delivery } = ask;
    delivery.reply.answer =
      answer.type === 'deny' ? { ...answer, reason: deniedByPerson(answer.reason, request.stopReasons) } : answer;
    delivery.answeredBy = via;
    if (delivery.openCall && answer.type !== 'deny') delivery.openCall.state = 'allowed';
    if (answer.type === 'allow' && answer.waive) waive(delivery, this.engine, request.stopReasons);
    if ('note' in answer) keepNote(delivery, this.engine, answer.note);
    this.close(ask, OUTCOMES[answer.type]);
  }

  /** The person is reading or typing. Hooktray's own ask only gets its time anew, so that it can never stall. */
  stopCountdown(id: string): void {
    const { ask, request } = this.find(id);
    request.handBackAt = null;
    const { denyAfterSeconds } = this.engine.store.config.read(guardSection);
    if (ask.denyAt !== null) this.denyUnanswered(ask, Math.max(ask.denyAt, Date.now() + denyAfterSeconds * 1000));
    this.announce();
  }

  /** Lets the hook return with no decision. The terminal's dialog, where there is one, is still watched. */
  handBack(ask: Ask): void {
    if (ask.delivery.client.isHeadless) this.close(ask);
    else if (!ask.delivery.showsOwnDialog) this.store(ask, true);
    this.release(ask);
  }

  handBackAll(): void {
    for (const ask of this.asks) if (ask.held?.isShown) this.leaveToTerminal(ask);
  }

  closeWhere(isOver: (request: Delivery<'request'>) => boolean): void {
    for (const ask of this.asks) if (isOver(ask.delivery)) this.close(ask);
  }

  close(ask: Ask, outcome: Outcome = 'terminal'): void {
    if (!this.asks.delete(ask)) return;
    this.release(ask);
    ask.delivery.onWaitOver?.();
    const { engine } = this;
    const { delivery } = ask;
    const wasSeen = outcome !== 'terminal' && delivery.answeredBy !== 'timeout';
    endWait(delivery, engine);
    engine.changed('requests');
    engine.writes.add(() => {
      // The earlier engine may have ended it while this one started.
      const isEnded = readRequest(engine, delivery.id) === undefined;
      forgetRequest(engine, delivery.id);
      if (!ask.alert || (isEnded && outcome === 'terminal')) return;
      withdrawAlert(engine, ask.alert.id);
      recordOutcome(engine.store.db, ask.alert.id, outcome, wasSeen);
      engine.changed('inbox');
    });
  }

  private watch(delivery: Delivery<'request'>, wasOpen: boolean): Ask {
    const { agent, client, call, subagent } = delivery;
    const isWritten = call.id
      ? agent.watchResult(client, { id: call.id, subagentId: subagent?.id ?? '' })
      : () => false;
    const ask: Ask = {
      delivery,
      attention: 'settled',
      nextLookAt: 0,
      denyAt: null,
      wasAnsweredInTerminal: agent.watchDialog(client, wasOpen),
      hasResult: () => isCertainMatch(delivery, this.engine) && isWritten(),
    };
    if (this.engine.stopping.signal.aborted) return ask;
    this.asks.add(ask);
    this.engine.changed('requests');
    this.timer ??= setInterval(() => this.check(), CHECK_INTERVAL_MS);
    return ask;
  }

  private store(ask: Ask, isInTerminal: boolean): void {
    const { engine } = this;
    if (!this.asks.has(ask) && !engine.stopping.signal.aborted) return;
    engine.writes.add(() => storeRequest(engine, ask.delivery, { alert: ask.alert, denyAt: ask.denyAt, isInTerminal }));
  }

  /** The next engine gets the hook of an ask that is still to be denied. */
  private passOn(ask: Ask): void {
    if (!ask.held) return;
    ask.delivery.reply.isPassedOn = ask.denyAt !== null;
    if (ask.denyAt === null) this.handBack(ask);
    else this.release(ask);
  }

  /** Where the terminal's dialog is open beside the hook, an ask that is still to be denied keeps its hook. */
  private leaveToTerminal(ask: Ask): void {
    if (ask.denyAt !== null && ask.delivery.showsOwnDialog) this.hide(ask);
    else this.handBack(ask);
  }

  private hide({ held }: Ask): void {
    if (!held?.isShown) return;
    held.isShown = false;
    this.announce();
  }

  /** Shows the popup and alerts, unless the person is at the session's pane. Then it is tried again until they leave. */
  private async tell(ask: Ask): Promise<void> {
    const { sessionId, client, showsOwnDialog } = ask.delivery;
    const isInFront = !client.isHeadless && (await isWatching(this.engine, sessionId));
    if (!this.asks.has(ask) || ask.attention === 'settled') return;
    if (isInFront !== (ask.attention === 'in-front')) {
      this.engine.writes.add(() => ask.alert && setUnread(this.engine.store.db, ask.alert.id, !isInFront));
      this.engine.changed('inbox');
    }
    ask.attention = isInFront ? 'in-front' : 'settled';
    const { popups, handBackSeconds } = this.engine.store.config.read(alertsSection);
    const { held } = ask;
    if (held && (!popups || (isInFront && !showsOwnDialog))) this.leaveToTerminal(ask);
    else if (held && !isInFront) {
      if (!showsOwnDialog && ask.denyAt === null) held.request.handBackAt = Date.now() + handBackSeconds * 1000;
      held.isShown = true;
      this.announce();
    }
    if (!isInFront) setTimeout(() => this.alert(ask), POPUP_HEAD_START_MS);
  }

  /** Notifies, sounds and speaks, once the request is in the history and if it is still open then. */
  private alert(ask: Ask): void {
    this.engine.writes.written.then(() => ask.alert && this.asks.has(ask) && raiseAlert(this.engine, ask.alert));
  }

  /** One at a time for each request. */
  private look(ask: Ask, work: () => Promise<unknown>): void {
    if (Date.now() < ask.nextLookAt) return;
    ask.nextLookAt = Infinity;
    work()
      .catch((error) => {
        reportFault(this.engine, 'showing a request', error);
        ask.attention = 'settled';
        this.leaveToTerminal(ask);
      })
      .finally(() => {
        ask.nextLookAt = ask.attention === 'in-front' ? Date.now() + PRESENCE_INTERVAL_MS : 0;
      });
  }

  private find(id: string): { ask: Ask; request: PendingRequest } {
    const ask = [...this.asks].find(({ held }) => held?.isShown && held.request.id === id);
    if (ask?.held) return { ask, request: ask.held.request };
    throw new Problem('That request is no longer waiting.', '该请求已不在等待。');
  }

  private release(ask: Ask): void {
    if (!ask.held) return;
    ask.held.release();
    ask.held = undefined;
    this.announce();
  }

  /** Not through `engine.changed`, which may hold a push back for a moment. */
  private announce(): void {
    this.engine.push({ type: 'changed', topic: 'requests' });
  }

  private denyForSilence(ask: Ask, { stopReasons }: PendingRequest, waitedMs: number): void {
    const { delivery } = ask;
    delivery.reply.answer = { type: 'deny', reason: deniedForSilence(stopReasons) };
    delivery.answeredBy = 'timeout';
    recordSilence(delivery, this.engine, stopReasons, waitedMs);
    this.close(ask, 'denied');
  }

  /** Runs only while a request is open: neither a terminal yes nor a killed client sends an event. */
  private check(): void {
    for (const ask of this.asks) this.checkOne(ask, Date.now());
    if (this.asks.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private checkOne(ask: Ask, now: number): void {
    const { delivery, held, denyAt } = ask;
    const { pid } = delivery.client;
    // While a subagent's hook is held, any dialog in the terminal is another request's.
    const mayBeInTerminal = !(held && delivery.subagent);
    if ((pid && !isRunning(pid)) || (mayBeInTerminal && ask.wasAnsweredInTerminal()) || ask.hasResult())
      this.close(ask);
    else if (held && denyAt !== null && now >= denyAt) this.denyForSilence(ask, held.request, denyAt - delivery.at);
    else if (now >= (held?.request.handBackAt ?? Infinity)) this.handBack(ask);
    else this.keepInformed(ask, now);
  }

  private keepInformed(ask: Ask, now: number): void {
    const { delivery, held } = ask;
    const { remindAfterSeconds } = this.engine.store.config.read(alertsSection);
    const isReminderDue = remindAfterSeconds > 0 && !ask.wasReminded && now - delivery.at >= remindAfterSeconds * 1000;
    if (!held && !isReminderDue && ask.attention === 'settled') return;
    if (!isReachable(this.engine, delivery.sessionId)) {
      if (held && ask.denyAt === null) this.handBack(ask);
      else if (held?.isShown) {
        ask.attention = 'due';
        this.hide(ask);
      }
    } else if (ask.attention !== 'settled') {
      ask.wasReminded ||= isReminderDue;
      this.look(ask, () => this.tell(ask));
    } else if (isReminderDue) {
      ask.wasReminded = true;
      this.alert(ask);
    } else if (held?.isShown) this.look(ask, async () => (await held.refresh()) && this.announce());
  }
}

export const requestDesk = perEngine((engine) => new RequestDesk(engine));
