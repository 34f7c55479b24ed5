import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { Step } from '../../core/feature';
import { readActivity } from '../sessions';
import { alertUnlessSeen, recordAlert } from './raise';
import { alertsSection } from './settings';

/** After a finished or failed turn, the person has been told already. */
function isNeedlessIdleAlert({ alertCause, sessionId }: Delivery, { store: { db, config } }: Engine): boolean {
  if (alertCause?.kind !== 'idle' || config.read(alertsSection).idleAfterFinished) return false;
  return ['done', 'failed'].includes(readActivity(db, sessionId)?.status ?? '');
}

function alert(delivery: Delivery, engine: Engine): void {
  // As a write, since the cause is known only once the session's status is written.
  engine.writes.add(() => {
    if (!delivery.alertCause || isNeedlessIdleAlert(delivery, engine)) return;
    // Not awaited: the hook does not wait for the desktop.
    recordAlert(delivery, engine, delivery.alertCause, (recorded) => alertUnlessSeen(engine, recorded));
  });
}

export const step: Step = { on: { 'turn-end': alert, notification: alert } };
