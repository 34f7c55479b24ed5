import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import type { Step } from '../../core/feature';
import { latestNotice, recordAnswer } from '../../core/session-notices';
import { saveFacts } from '../sessions';
import { followDoing } from './doing';
import { failCutOff, watchBusySessions } from './watch';

/** The client writes a turn's last lines to its transcript a moment after the hook. */
const TRANSCRIPT_LAG_MS = 500;

function save(engine: Engine, ids: Set<string>): void {
  if (ids.size === 0) return;
  try {
    saveFacts(engine, [...ids]);
    engine.changed('inbox');
  } catch (error) {
    reportFault(engine, 'reading transcripts', error);
  }
  ids.clear();
}

const unsaved = perEngine((engine) => {
  const ids = new Set<string>();
  engine.onClose(() => save(engine, ids));
  return ids;
});

function saveFactsSoon(engine: Engine, sessionId: string): void {
  const ids = unsaved(engine);
  if (ids.size === 0) setTimeout(save, TRANSCRIPT_LAG_MS, engine, ids).unref();
  ids.add(sessionId);
}

/** What the person said goes beside the request's line in the history, for the timeline. */
function noteAnswer(delivery: Delivery, engine: Engine): void {
  const { sessionId, reply, noticeKeys } = delivery;
  if (delivery.kind === 'request' && reply.answer?.type === 'deny') {
    const { reason = '' } = reply.answer;
    engine.writes.add(() => recordAnswer(engine.store.db, noticeKeys, reason));
  } else if (delivery.kind === 'call-end' && delivery.call.action.kind === 'questions') {
    // From the call's result, so that an answer in the terminal counts too.
    const { output = '' } = delivery.outcome;
    engine.writes.add(() => {
      const question = latestNotice(engine.store.db, sessionId, ['question']);
      if (question && question.answer === null) recordAnswer(engine.store.db, [question.key], output);
    });
  }
}

export const step: Step = {
  timing: () => 'after-reply',
  start(engine) {
    failCutOff(engine);
    watchBusySessions(engine);
  },
  otherwise(delivery, engine) {
    const { kind, sessionId } = delivery;
    if (sessionId === '') return;
    followDoing(delivery, engine);
    noteAnswer(delivery, engine);
    if (kind === 'session-end') {
      engine.writes.add(() => failCutOff(engine));
      save(engine, new Set([sessionId]));
    } else if (kind === 'turn-end') saveFactsSoon(engine, sessionId);
    watchBusySessions(engine);
    engine.changed('board');
  },
};
