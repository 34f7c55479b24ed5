import type { Step } from '../../core/feature';
import { stopCall } from '../../core/reply';
import { reasonOf } from './explain';
import { deleteHits } from './hits';
import { pausedUntil } from './pause';
import { readRulebook } from './policy';
import { recordVerdict, reportDamagedRules } from './records';
import { stopReasonsOf, verdictOnEvent } from './verdicts';
import { endWaivers, withoutWaived } from './waivers';

export const step: Step = {
  on: {
    'session-end': endWaivers,
    async 'call-start'(delivery, engine) {
      const { problems } = readRulebook(engine.store.config);
      if (problems.length > 0) reportDamagedRules(delivery, engine, problems);
      const verdict = withoutWaived(await verdictOnEvent(delivery, engine), delivery, engine);
      if (verdict.decision === null || pausedUntil(engine.store.locations.data) !== null) return;
      stopCall(delivery.reply, verdict.decision, reasonOf(verdict));
      delivery.stopReasons.push(...stopReasonsOf(verdict, delivery.call.id));
      recordVerdict(delivery, engine, verdict);
    },
  },
  askOnFailure: () => 'Hooktray could not check this call',
  forget(engine, forgotten) {
    engine.writes.add(() => deleteHits(engine.store.db, forgotten));
    engine.changed('guard');
  },
};
