import { ENGINE_DEADLINE_SECONDS } from '../../core/deadlines';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { Step } from '../../core/feature';
import { isSameCall } from '../../core/open-calls';
import { endedBy } from '../../core/turns';
import { endsWithin } from '../../lib/async/ends-within';
import { backUpForAnswer } from '../backups';
import { askPerson } from './ask-person';
import { requestDesk } from './request-desk';

function closeEnded(end: Delivery<'turn-end' | 'session-end'>, engine: Engine): void {
  requestDesk(engine).closeWhere(endedBy(end, engine));
}

export const step: Step = {
  waits: true,
  on: {
    async request(delivery, engine) {
      delivery.answeredBy = 'terminal';
      // Cancelled while an earlier step was at work.
      if (delivery.signal.aborted) return;
      await askPerson(delivery, engine);
      // A yes is passed on only once what is on disk now is saved. Otherwise the terminal's own dialog stays.
      const { reply } = delivery;
      const { answer } = reply;
      if (answer?.type !== 'deny') reply.answer = undefined;
      if (answer && !(await endsWithin(backUpForAnswer(delivery, engine, answer), ENGINE_DEADLINE_SECONDS * 1000)))
        throw new Error('backing up took too long');
      reply.answer = answer;
    },
    'call-end': (end, engine) =>
      requestDesk(engine).closeWhere((request) =>
        request.openCall ? request.openCall === end.openCall : !end.openCall && isSameCall(request, end),
      ),
    'turn-end': closeEnded,
    'session-end': closeEnded,
  },
};
