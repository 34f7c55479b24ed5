import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { perEngine } from '../../core/engine';
import type { Activity } from './activity';
import { openActivity, readActivity, setStatus } from './activity';
import { terminalAddress } from './terminal/address';
import type { SessionStatus } from './types';

/** A resumed session may be in another terminal, or in two, so its start and each prompt renew the address. */
export function activityOf({ kind, sessionId, env, client, at }: Delivery, { store: { db } }: Engine): Activity {
  const known = kind === 'session-start' || kind === 'prompt' ? undefined : readActivity(db, sessionId);
  if (known) return known;
  openActivity(db, sessionId, terminalAddress(env, client.pid), at);
  return readActivity(db, sessionId) as Activity;
}

export function changeStatus(engine: Engine, sessionId: string, status: SessionStatus): void {
  setStatus(engine.store.db, sessionId, status, Date.now());
  engine.changed('inbox');
}

/** The permission requests that nobody has answered yet. */
const waits = perEngine(() => new Set<Delivery>());

export const countWaits = (engine: Engine, sessionId: string): number =>
  [...waits(engine)].filter((request) => request.sessionId === sessionId).length;

export function beginWait(request: Delivery, engine: Engine): void {
  waits(engine).add(request);
  engine.writes.add(() => {
    activityOf(request, engine);
    changeStatus(engine, request.sessionId, 'waiting');
  });
}

export function endWait(request: Delivery, engine: Engine): void {
  const { sessionId } = request;
  waits(engine).delete(request);
  if (countWaits(engine, sessionId) > 0) return;
  engine.writes.add(() => {
    if (readActivity(engine.store.db, sessionId)?.status === 'waiting') changeStatus(engine, sessionId, 'working');
  });
}
