import type { Delivery } from './delivery';
import { type Engine, perEngine } from './engine';

const MAX_REMEMBERED_TURNS = 512;
const TURN_ENDS = ['Stop', 'StopFailure', 'Interrupt'];

/** The recent turns of main conversations, in the order they began. */
const turns = perEngine((): { client: string; promptId: string }[] => []);

/** Two clients can have one session open. */
export const clientOf = ({ payload, env }: Delivery): string => `${env.CLAUDE_PID} ${payload.session_id}`;

/** A queued prompt starts its turn with no UserPromptSubmit of its own, so a call counts too. */
export function noteTurn(delivery: Delivery, engine: Engine): void {
  const { prompt_id: promptId, agent_id } = delivery.payload;
  // A cancelled hook may be handled late, when its turn is no longer the newest.
  if (promptId === undefined || agent_id || delivery.signal.aborted) return;
  const known = turns(engine);
  const client = clientOf(delivery);
  if (known.findLast((turn) => turn.promptId === promptId && turn.client === client)) return;
  if (known.push({ client, promptId }) > MAX_REMEMBERED_TURNS) known.shift();
}

/** Whether the next turn began before this end of a turn was handled, as when Esc lets a queued prompt start. */
export function isOvertaken(delivery: Delivery, engine: Engine): boolean {
  const { event, payload } = delivery;
  if (payload.agent_id || !TURN_ENDS.includes(event)) return false;
  const client = clientOf(delivery);
  const earlier = turns(engine)
    .filter((turn) => turn.client === client)
    .slice(0, -1);
  return earlier.some(({ promptId }) => promptId === payload.prompt_id);
}
