import { summarize } from '../../features/inbox/requests/summary';
import type { Delivery } from '../delivery';
import type { Engine } from '../engine';
import { activityOf, changeStatus, recordOccasion } from '../inbox/recording';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const live = engine.isLive ? await import('../inbox/ask-person') : undefined;
  if (delivery.event !== 'PermissionRequest' || !delivery.tool) return live?.followCalls(delivery, engine);
  delivery.answeredBy = 'terminal';
  // Cancelled while an earlier step was at work.
  if (delivery.signal.aborted) return;
  activityOf(delivery, engine);
  changeStatus(engine, delivery.payload.session_id, 'waiting');
  const occasion = recordOccasion(delivery, engine, summarize(delivery.tool, delivery.project.root));
  if (occasion) await live?.askPerson(delivery, delivery.tool, occasion, engine);
}
