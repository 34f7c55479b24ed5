import { stopCall } from '../../agents/claude/reply';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { reasonOf } from './explain';
import { pausedUntil } from './pause';
import { readRulebook } from './policy';
import { callContextOf, stopReasonsOf, verdictOn } from './verdicts';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { tool, project, cwd, env } = delivery;
  if (!tool) return;
  const { problems } = readRulebook(engine.store.config);
  if (problems.length > 0) (await import('./records')).reportDamagedRules(delivery, engine, problems);

  const verdict = await verdictOn(engine, tool, callContextOf(engine, project, cwd, env));
  if (verdict.decision === null || pausedUntil(engine.store.locations.data) !== null) return;
  stopCall(delivery.reply, verdict.decision, reasonOf(verdict));
  delivery.stopReasons.push(...stopReasonsOf(verdict, tool.useId ?? delivery.id));
  (await import('./records')).recordVerdict(delivery, engine, verdict);
}
