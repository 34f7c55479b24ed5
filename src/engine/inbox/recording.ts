import { type Activity, openActivity, readActivity, setStatus } from '../../features/inbox/activity';
import { terminalAddress } from '../../features/inbox/terminal/address';
import type { Transition } from '../../features/inbox/transitions';
import type { SessionStatus } from '../../features/inbox/types';
import { alertTitle } from '../../features/inbox/wording';
import type { Delivery } from '../delivery';
import type { Engine } from '../engine';
import { postNotice } from '../notices';
import type { Occasion } from './alerts';

/** A resumed session may be in another terminal, or in two, so its start and each prompt renew the address. */
export function activityOf({ event, payload, env, at }: Delivery, { store: { db } }: Engine): Activity {
  const known =
    event === 'SessionStart' || event === 'UserPromptSubmit' ? undefined : readActivity(db, payload.session_id);
  if (known) return known;
  openActivity(db, payload.session_id, terminalAddress(env), at);
  return readActivity(db, payload.session_id) as Activity;
}

export function changeStatus(engine: Engine, sessionId: string, status: SessionStatus): void {
  setStatus(engine.store.db, sessionId, status, Date.now());
  engine.changed('inbox');
}

/** Adds to the history. Undefined if this delivery was recorded before. */
export function recordOccasion(
  { id: key, payload: { session_id: sessionId }, project }: Delivery,
  engine: Engine,
  { kind, body, durationMs }: NonNullable<Transition['alert']>,
): Occasion | undefined {
  const title = alertTitle(kind, project.name, durationMs);
  const id = postNotice(engine, { key: `${kind}:${key}`, kind, title, body, project: project.root, sessionId });
  return id === null ? undefined : { id, kind, body, durationMs, sessionId, project: project.name };
}
