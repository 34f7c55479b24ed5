import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { perEngine } from '../../core/engine';
import { recordOutcome } from '../../core/notice-history';
import type { Outcome } from '../../core/notice-types';
import { isCertainMatch } from '../../core/open-calls';
import type { Answer } from '../../core/reply';
import { isRunning } from '../../lib/system/processes';
import { Problem } from '../../lib/text/problem';
import type { RecordedAlert } from '../alerts';
import { isReachable, raiseAlert, recordAlert, withdrawAlert } from '../alerts';
import { alertsSection } from '../alerts/settings';
import { beginWait, endWait } from '../sessions';
import { summarize } from './summary';
import type { PendingRequest } from './types';
import { isHotkeyAllowable } from './types';

const CHECK_INTERVAL_MS = 200;

const DENIED = 'The user denied this request.';

const OUTCOMES: Record<Exclude<Answer['type'], 'terminal'>, Outcome> = {
  allow: 'allowed',
  always: 'always',
  deny: 'denied',
  answers: 'answered',
  approve: 'allowed',
};

/** A request that nobody has answered yet, in Hooktray or in the terminal. */
export interface Ask {
  delivery: Delivery<'request'>;
  /** Set once its line in the history is written. */
  alert?: RecordedAlert;
  /** Set for as long as the hook is held and the popup shows it. */
  held?: { request: PendingRequest; release(): void };
  wasReminded?: boolean;
  wasAnsweredInTerminal(): boolean;
  hasResult(): boolean;
}

function isOffered({ content, suggestions }: PendingRequest, answer: Answer): boolean {
  if (answer.type === 'deny') return true;
  if (content.type === 'plan') return answer.type === 'approve';
  if (content.type === 'questions')
    return answer.type === 'answers' && answer.answers.length === content.questions.length;
  return answer.type === 'allow' || (answer.type === 'always' && suggestions.length > 0);
}

/** Keeps the open requests, and sees to it that each ends once: answered here, or left to the client. */
class RequestDesk {
  private readonly asks = new Set<Ask>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly engine: Engine) {
    // The requests stay open in their terminals, so no outcome is recorded.
    engine.stopping.signal.addEventListener('abort', () => {
      clearInterval(this.timer);
      for (const ask of this.asks) this.release(ask);
      this.asks.clear();
    });
  }

  /** In the order they came. */
  get pending(): PendingRequest[] {
    return [...this.asks].flatMap(({ held }) => held?.request ?? []);
  }

  isOpen(ask: Ask): boolean {
    return this.asks.has(ask);
  }

  open(delivery: Delivery<'request'>): Ask {
    const { agent, client, call, subagent, project, signal } = delivery;
    const isWritten = call.id
      ? agent.watchResult(client, { id: call.id, subagentId: subagent?.id ?? '' })
      : () => false;
    const ask: Ask = {
      delivery,
      wasAnsweredInTerminal: agent.watchDialog(client),
      hasResult: () => isCertainMatch(delivery, this.engine) && isWritten(),
    };
    beginWait(delivery, this.engine);
    recordAlert(delivery, this.engine, summarize(call, project.root), (alert) => Object.assign(ask, { alert }));
    if (this.engine.stopping.signal.aborted) return ask;
    this.asks.add(ask);
    signal.addEventListener('abort', () => this.close(ask));
    this.timer ??= setInterval(() => this.check(), CHECK_INTERVAL_MS);
    return ask;
  }

  /** Notifies, sounds and speaks, once the request is in the history and if it is still open then. */
  alert(ask: Ask): void {
    this.engine.writes.written.then(() => ask.alert && this.isOpen(ask) && raiseAlert(this.engine, ask.alert));
  }

  /** Shows the request. Resolves when the hook may return. */
  hold(ask: Ask, request: PendingRequest): Promise<void> {
    return new Promise((release) => {
      ask.held = { request, release };
      this.announce();
    });
  }

  answer(id: string, answer: Answer, via: 'popup' | 'hotkey'): void {
    const { ask, request } = this.find(id);
    if (answer.type === 'terminal') {
      this.handBack(ask);
      return;
    }
    if (via === 'hotkey' && answer.type !== 'deny' && !(answer.type === 'allow' && isHotkeyAllowable(request))) {
      throw new Problem('This request needs a click.', '此请求需要点击确认。');
    }
    if (!isOffered(request, answer))
      throw new Problem('That answer does not fit this request.', '该回答不适用于此请求。');
    const { delivery } = ask;
    delivery.reply.answer = answer.type === 'deny' ? { ...answer, reason: answer.reason?.trim() || DENIED } : answer;
    delivery.answeredBy = via;
    if (delivery.openCall && answer.type !== 'deny') delivery.openCall.state = 'allowed';
    this.close(ask, OUTCOMES[answer.type]);
  }

  /** The person is reading or typing, so Claude no longer waits for nobody. */
  stopCountdown(id: string): void {
    this.find(id).request.handBackAt = null;
    this.announce();
  }

  /** Lets the hook return with no decision. The terminal's dialog, where there is one, is still watched. */
  handBack(ask: Ask): void {
    if (ask.held?.request.isHeadless) this.close(ask);
    else this.release(ask);
  }

  handBackAll(): void {
    for (const ask of this.asks) this.handBack(ask);
  }

  closeWhere(isOver: (request: Delivery<'request'>) => boolean): void {
    for (const ask of this.asks) if (isOver(ask.delivery)) this.close(ask);
  }

  close(ask: Ask, outcome: Outcome = 'terminal'): void {
    if (!this.asks.delete(ask)) return;
    this.release(ask);
    const { engine } = this;
    endWait(ask.delivery, engine);
    engine.writes.add(() => {
      if (!ask.alert) return;
      withdrawAlert(engine, ask.alert.id);
      recordOutcome(engine.store.db, ask.alert.id, outcome, outcome !== 'terminal');
      engine.changed('inbox');
    });
  }

  private find(id: string): { ask: Ask; request: PendingRequest } {
    const ask = [...this.asks].find(({ held }) => held?.request.id === id);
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

  /** Runs only while a request is open: neither a terminal yes nor a killed client sends an event. */
  private check(): void {
    for (const ask of this.asks) this.checkOne(ask, Date.now());
    if (this.asks.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private checkOne(ask: Ask, now: number): void {
    const { delivery, held } = ask;
    const { pid } = delivery.client;
    // While a subagent's hook is held, any dialog in the terminal is another request's.
    const mayBeInTerminal = !(held && delivery.subagent);
    if ((pid && !isRunning(pid)) || (mayBeInTerminal && ask.wasAnsweredInTerminal()) || ask.hasResult()) {
      this.close(ask);
      return;
    }
    const { remindAfterSeconds } = this.engine.store.config.read(alertsSection);
    const isReminderDue = remindAfterSeconds > 0 && !ask.wasReminded && now - delivery.at >= remindAfterSeconds * 1000;
    if (!held && !isReminderDue) return;
    const canReach = isReachable(this.engine, delivery.sessionId);
    if (held && (!canReach || now >= (held.request.handBackAt ?? Infinity))) this.handBack(ask);
    else if (isReminderDue && canReach) {
      ask.wasReminded = true;
      this.alert(ask);
    }
  }
}

export const requestDesk = perEngine((engine) => new RequestDesk(engine));
