import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { backups } from './client';
import { isSwitchedOn, reachOf, referenceOf } from './describe-call';

/** Runs before the request starts to wait: what changes from here until the answer is not the call's doing. */
export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { tool, cwd } = delivery;
  if (!tool || !isSwitchedOn(engine) || !(await reachOf(tool, cwd, engine))) return;
  await backups(engine, 'ask', referenceOf(delivery));
}
