import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { hasNoticeSince } from '../../core/notice-history';
import { isOvertaken } from '../../core/turns';
import type { Activity } from '../sessions/activity';
import { activityOf, changeStatus, recordAlert } from '../sessions/recording';
import { transitionFor } from '../sessions/transitions';
import type { AlertKind } from './types';

/** The client repeats a permission request as a Notification six seconds later. */
const ECHO_WINDOW_MS = 10_000;

/** Whether the person was already told of the same cause. */
async function isRepeat(
  kind: AlertKind,
  { payload, at }: Delivery,
  activity: Activity,
  engine: Engine,
): Promise<boolean> {
  if (kind === 'idle') {
    const { alertsSection } = await import('./settings');
    const wasTold = activity.status === 'done' || activity.status === 'failed';
    return wasTold && !engine.store.config.read(alertsSection).idleAfterFinished;
  }
  if (kind !== 'permission') return false;
  const sessionId = payload.session_id;
  if (activity.status === 'waiting') return true;
  if (engine.isLive && (await import('../requests/request-desk')).requestDesk(engine).countFor(sessionId) > 0)
    return true;
  return hasNoticeSince(engine.store.db, sessionId, ['permission', 'question'], at - ECHO_WINDOW_MS);
}

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { event, payload, at } = delivery;
  if (event === 'SessionStart' || event === 'SessionEnd') engine.changed('inbox');
  // Context on Stop makes Claude go on, so the turn is not over.
  if (event === 'Stop' && delivery.reply.context.length > 0) return;
  if (isOvertaken(delivery, engine)) return;
  const activity = activityOf(delivery, engine);
  const { status, alert } = transitionFor(event, payload, activity, at);
  // A hook that Esc cancelled can end here after the Interrupt.
  if (status === 'working' && delivery.signal.aborted) return;
  if (alert && (await isRepeat(alert.kind, delivery, activity, engine))) return;
  if (status && status !== activity.status) changeStatus(engine, payload.session_id, status);
  const recorded = alert && recordAlert(delivery, engine, alert);
  // Not awaited: the hook does not wait for the desktop.
  if (recorded && engine.hasAudience) (await import('./alerts')).alertUnlessSeen(engine, recorded);
}
