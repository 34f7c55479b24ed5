import type { AlertCause, Delivery } from '../../core/delivery';
import type { Activity } from './activity';
import type { SessionStatus } from './types';

export interface Transition {
  status?: SessionStatus;
  alert?: AlertCause;
}

function afterTurn(
  { how, message: body, tasks = [], at }: Delivery<'turn-end'>,
  { turnStartedAt }: Activity,
): Transition {
  if (how === 'failed') return { status: 'failed', alert: { kind: 'failed', body } };
  if (how !== 'finished') return { status: 'ready' };
  if (tasks.some(({ isRunning }) => isRunning)) return {};
  return {
    status: 'done',
    alert: { kind: 'finished', body, durationMs: turnStartedAt === null ? undefined : at - turnStartedAt },
  };
}

/** What an event means for a session's state, and whether it is worth telling the person. */
export function transitionFor(delivery: Delivery, activity: Activity): Transition {
  switch (delivery.kind) {
    case 'session-start':
      return delivery.cause === 'compact' ? {} : { status: 'ready' };
    case 'prompt':
      return { status: 'working' };
    case 'call-start':
    case 'call-end':
      // A subagent's calls say nothing about whether the main conversation still waits.
      return delivery.subagent && activity.status === 'waiting' ? {} : { status: 'working' };
    case 'turn-end':
      // Context at a turn's end makes the model go on, so the turn is not over.
      return delivery.subagent || delivery.reply.context.length > 0 ? {} : afterTurn(delivery, activity);
    case 'notification': {
      const { reason: kind, message: body } = delivery;
      return kind ? { status: kind === 'idle' ? undefined : 'waiting', alert: { kind, body } } : {};
    }
    default:
      return {};
  }
}
