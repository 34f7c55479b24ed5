import { stopCall } from '../../claude/reply';
import { reasonOf } from '../../features/guard/explain';
import { pausedUntil } from '../../features/guard/pause';
import { readRulebook } from '../../features/guard/policy';
import type { Delivery } from '../delivery';
import type { Engine } from '../engine';
import { cautionsOf, situationOf, verdictOn } from '../guard/verdicts';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { tool, project, cwd, env } = delivery;
  if (!tool) return;
  const { problems } = readRulebook(engine.store.config);
  if (problems.length > 0) (await import('../guard/records')).reportDamagedRules(delivery, engine, problems);

  const verdict = await verdictOn(engine, tool, situationOf(engine, project, cwd, env));
  if (verdict.decision === null || pausedUntil(engine.store.locations.data) !== null) return;
  stopCall(delivery.reply, verdict.decision, reasonOf(verdict));
  delivery.cautions.push(...cautionsOf(verdict, tool.useId ?? delivery.id));
  (await import('../guard/records')).recordVerdict(delivery, engine, verdict);
}
