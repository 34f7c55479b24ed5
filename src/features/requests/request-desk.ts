import { dialogWatch } from '../../agents/claude/dialog-watch';
import { clientPid } from '../../agents/claude/environment';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { recordOutcome } from '../../core/notice-history';
import type { OpenCall } from '../../core/open-calls';
import { isRunning } from '../../lib/system/processes';
import { Problem } from '../../lib/text/problem';
import { type RecordedAlert, raiseAlert, withdrawAlert } from '../alerts/alerts';
import { isReachable } from '../alerts/person';
import { alertsSection } from '../alerts/settings';
import type { Outcome } from '../alerts/types';
import { readActivity } from '../sessions/activity';
import { changeStatus } from '../sessions/recording';
import { decisionFor } from './decision';
import { type Answer, isHotkeyAllowable, type PendingRequest } from './types';

const CHECK_INTERVAL_MS = 200;

const OUTCOMES: Record<Exclude<Answer['type'], 'terminal'>, Outcome> = {
  allow: 'allowed',
  always: 'always',
  deny: 'denied',
  answers: 'answered',
  approve: 'allowed',
};

/** A request that nobody has answered yet, in Hooktray or in the terminal. */
export interface Ask {
  delivery: Delivery;
  recorded: RecordedAlert;
  call: OpenCall | undefined;
  /** Set for as long as the hook is held and the popup shows it. */
  held?: { request: PendingRequest; release(): void };
  wasReminded?: boolean;
  wasAnsweredInTerminal?: () => boolean;
  hasResult?: () => boolean;
}

/** Keeps the open requests, and sees to it that each ends once: answered here, or left to the client. */
class RequestDesk {
  private readonly asks = new Set<Ask>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly engine: Engine) {
    engine.onClose(() => clearInterval(this.timer));
  }

  /** In the order they came. */
  get pending(): PendingRequest[] {
    return [...this.asks].flatMap(({ held }) => held?.request ?? []);
  }

  countFor(sessionId: string): number {
    return [...this.asks].filter(({ recorded }) => recorded.sessionId === sessionId).length;
  }

  isOpen(ask: Ask): boolean {
    return this.asks.has(ask);
  }

  open(ask: Ask): void {
    const { env, signal } = ask.delivery;
    const pid = clientPid(env);
    if (pid) ask.wasAnsweredInTerminal = dialogWatch(env.CLAUDE_CONFIG_DIR ?? this.engine.store.locations.claude, pid);
    this.asks.add(ask);
    signal.addEventListener('abort', () => this.close(ask));
    this.timer ??= setInterval(() => this.check(), CHECK_INTERVAL_MS);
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
    const { delivery, call } = ask;
    delivery.reply.decision = decisionFor(request, delivery.tool?.input ?? {}, answer);
    delivery.answeredBy = via;
    if (call && answer.type !== 'deny') call.state = 'allowed';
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

  closeWhere(isOver: (ask: Ask) => boolean): void {
    for (const ask of this.asks) if (isOver(ask)) this.close(ask);
  }

  close(ask: Ask, outcome: Outcome = 'terminal'): void {
    if (!this.asks.delete(ask)) return;
    this.release(ask);
    const { id, sessionId } = ask.recorded;
    const { db } = this.engine.store;
    withdrawAlert(this.engine, id);
    recordOutcome(db, id, outcome, outcome !== 'terminal');
    if (this.countFor(sessionId) === 0 && readActivity(db, sessionId)?.status === 'waiting') {
      changeStatus(this.engine, sessionId, 'working');
    }
    this.engine.changed('inbox');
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
    const { delivery, recorded, held } = ask;
    const pid = clientPid(delivery.env);
    // While a subagent's hook is held, any dialog in the terminal is another request's.
    const mayBeInTerminal = !(held && delivery.payload.agent_id);
    if ((pid && !isRunning(pid)) || (mayBeInTerminal && ask.wasAnsweredInTerminal?.()) || ask.hasResult?.()) {
      this.close(ask);
      return;
    }
    const { remindAfterSeconds } = this.engine.store.config.read(alertsSection);
    const isReminderDue = remindAfterSeconds > 0 && !ask.wasReminded && now - delivery.at >= remindAfterSeconds * 1000;
    if (!held && !isReminderDue) return;
    const canReach = isReachable(this.engine, recorded.sessionId);
    if (held && (!canReach || now >= (held.request.handBackAt ?? Infinity))) this.handBack(ask);
    else if (isReminderDue && canReach) {
      ask.wasReminded = true;
      raiseAlert(this.engine, recorded);
    }
  }
}

export const requestDesk = perEngine((engine) => new RequestDesk(engine));
