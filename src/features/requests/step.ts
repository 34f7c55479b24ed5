import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { activityOf, changeStatus, recordAlert } from '../sessions/recording';
import { summarize } from './summary';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const live = engine.isLive ? await import('./ask-person') : undefined;
  if (delivery.event !== 'PermissionRequest' || !delivery.tool) return live?.followCalls(delivery, engine);
  delivery.answeredBy = 'terminal';
  // Cancelled while an earlier step was at work.
  if (delivery.signal.aborted) return;
  activityOf(delivery, engine);
  changeStatus(engine, delivery.payload.session_id, 'waiting');
  const recorded = recordAlert(delivery, engine, summarize(delivery.tool, delivery.project.root));
  if (recorded) await live?.askPerson(delivery, delivery.tool, recorded, engine);
}
