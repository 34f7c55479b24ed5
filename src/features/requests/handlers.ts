import { apiOf } from '../../core/api/handlers';
import { listLiveSessions } from '../sessions';
import { requestsCalls } from './calls';
import { requestDesk } from './request-desk';

export const api = apiOf(requestsCalls, {
  'requests.queue': (engine, { chosen }) => {
    const { pending } = requestDesk(engine);
    const shown = pending.find(({ id }) => id === chosen) ?? pending[0];
    const session = shown && listLiveSessions(engine).find(({ id }) => id === shown.sessionId);
    return { ids: pending.map(({ id }) => id), shown, session };
  },
  'requests.answer': (engine, { id, answer, via }) => requestDesk(engine).answer(id, answer, via),
  'requests.stopCountdown': (engine, { id }) => requestDesk(engine).stopCountdown(id),
  'requests.handBackAll': (engine) => requestDesk(engine).handBackAll(),
});
