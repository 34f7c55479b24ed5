import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { postNotice } from '../../core/notices';
import type { RecordedAlert } from '../alerts/alerts';
import type { SessionStatus } from '../alerts/types';
import { alertTitle } from '../alerts/wording';
import { type Activity, openActivity, readActivity, setStatus } from './activity';
import { terminalAddress } from './terminal/address';
import type { Transition } from './transitions';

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
export function recordAlert(
  { id: key, payload: { session_id: sessionId }, project }: Delivery,
  engine: Engine,
  { kind, body, durationMs }: NonNullable<Transition['alert']>,
): RecordedAlert | undefined {
  const title = alertTitle(kind, project.name, durationMs);
  const id = postNotice(engine, { key: `${kind}:${key}`, kind, title, body, project: project.root, sessionId });
  return id === null ? undefined : { id, kind, body, durationMs, sessionId, project: project.name };
}
