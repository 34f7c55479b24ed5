import type { ConnectedEvent, Payload } from '../../agents/claude/payload';
import { stringAt } from '../../lib/text/json-value';
import type { AlertKind, SessionStatus } from '../alerts/types';
import type { Activity } from './activity';

export interface Transition {
  status?: SessionStatus;
  alert?: { kind: AlertKind; body: string; durationMs?: number };
}

type Rule = (payload: Payload, activity: Activity, at: number) => Transition;

const FINISHED_TASK = /^(completed|failed|killed|stopped)$/;

const working: Rule = () => ({ status: 'working' });

/** A subagent's calls say nothing about whether the main conversation still waits. */
const toolActivity: Rule = (payload, { status }) =>
  payload.agent_id && status === 'waiting' ? {} : { status: 'working' };

const RULES: Partial<Record<ConnectedEvent, Rule>> = {
  SessionStart: ({ source }) => (source === 'compact' ? {} : { status: 'ready' }),
  UserPromptSubmit: working,
  PreToolUse: toolActivity,
  PostToolUse: toolActivity,
  PostToolUseFailure: toolActivity,
  Interrupt: ({ agent_id }) => (agent_id ? {} : { status: 'ready' }),
  Stop: ({ background_tasks = [], last_assistant_message: body = '' }, { turnStartedAt }, at) => {
    if (background_tasks.some((task) => !FINISHED_TASK.test(stringAt(task, 'status') ?? ''))) return {};
    const durationMs = turnStartedAt === null ? undefined : at - turnStartedAt;
    return { status: 'done', alert: { kind: 'finished', body, durationMs } };
  },
  StopFailure: ({ last_assistant_message, error }) => ({
    status: 'failed',
    alert: { kind: 'failed', body: last_assistant_message ?? error ?? '' },
  }),
  Notification: ({ notification_type: type, message: body = '' }) => {
    if (type === 'permission_prompt') return { status: 'waiting', alert: { kind: 'permission', body } };
    if (type?.startsWith('elicitation') && type.endsWith('dialog')) {
      return { status: 'waiting', alert: { kind: 'question', body } };
    }
    return type === 'idle_prompt' ? { alert: { kind: 'idle', body } } : {};
  },
};

/** What an event means for a session's state, and whether it is worth telling the person. */
export function transitionFor(event: ConnectedEvent, payload: Payload, activity: Activity, at: number): Transition {
  return RULES[event]?.(payload, activity, at) ?? {};
}
