import { ENGINE_DEADLINE_SECONDS } from '../../core/deadlines';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { Step } from '../../core/feature';
import { isSameCall } from '../../core/open-calls';
import { clientOf, endedBy } from '../../core/turns';
import { endsWithin } from '../../lib/async/ends-within';
import { backUpForAnswer } from '../backups';
import { askPerson } from './ask-person';
import { passNotes } from './notes';
import { requestDesk } from './request-desk';

function closeEnded(end: Delivery<'turn-end' | 'session-end'>, engine: Engine): void {
  requestDesk(engine).closeWhere(endedBy(end, engine));
  if (end.kind === 'turn-end') passNotes(end, engine);
}

function isEndOf(request: Delivery<'request'>, end: Delivery<'call-end'>): boolean {
  if (request.openCall || end.openCall) return request.openCall === end.openCall;
  // An earlier engine saw the call start. Ids are unique only within one client.
  return request.call.id
    ? request.call.id === end.call.id && clientOf(request) === clientOf(end)
    : isSameCall(request, end);
}

export const step: Step = {
  waits: true,
  start: (engine) => requestDesk(engine).adopt(),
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
    'call-start': passNotes,
    'call-end'(end, engine) {
      requestDesk(engine).closeWhere((request) => isEndOf(request, end));
      passNotes(end, engine);
    },
    'turn-end': closeEnded,
    'session-end': closeEnded,
  },
};
