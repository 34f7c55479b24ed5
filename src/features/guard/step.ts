import { reportFault } from '../../core/faults';
import type { Step } from '../../core/feature';
import { stopCall } from '../../core/reply';
import { reasonOf } from './explain';
import { deleteHits } from './hits';
import { noteStashedWork } from './own-work';
import { pausedUntil } from './pause';
import { readRulebook } from './policy';
import { recordVerdict, reportDamagedRules } from './records';
import { forgetEndedSessions, noteEdits, reviewSharedFiles, tellOfSharedFiles } from './shared-files';
import { stopReasonsOf, verdictOnEvent } from './verdicts';
import { endWaivers, withoutWaived } from './waivers';

export const step: Step = {
  on: {
    async 'call-start'(delivery, engine) {
      const { problems } = readRulebook(engine.store.config);
      if (problems.length > 0) reportDamagedRules(delivery, engine, problems);
      const verdict = withoutWaived(await verdictOnEvent(delivery, engine), delivery, engine);
      if (pausedUntil(engine.store.locations.data) !== null) delivery.liftedByPause = stopReasonsOf(verdict);
      else if (verdict.decision !== null) {
        stopCall(delivery.reply, verdict.decision, reasonOf(verdict));
        delivery.stopReasons.push(...stopReasonsOf(verdict, delivery.call.id));
        recordVerdict(delivery, engine, verdict);
      }
      if (delivery.reply.stop?.decision === 'deny') return;
      // A failure here is no reason to stop the call.
      await Promise.all([tellOfSharedFiles(delivery, engine), noteStashedWork(delivery, engine)]).catch(
        (error: unknown) => reportFault(engine, "looking for other people's work", error),
      );
    },
    async 'call-end'(delivery, engine) {
      noteEdits(delivery, engine);
      const { action } = delivery.call;
      if (action.kind === 'shell' && /\bgit\b/.test(action.command)) await reviewSharedFiles(delivery, engine);
    },
    prompt: reviewSharedFiles,
    'turn-end': reviewSharedFiles,
    'session-end'(delivery, engine) {
      endWaivers(delivery, engine);
      forgetEndedSessions(engine);
    },
  },
  timing: ({ kind }) => (kind === 'call-start' ? undefined : 'alongside'),
  askOnFailure: () => 'Hooktray could not check this call',
  forget(engine, forgotten) {
    engine.writes.add(() => deleteHits(engine.store.db, forgotten));
    engine.changed('guard');
  },
};
