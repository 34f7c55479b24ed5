// The call that each session is at. It is kept in memory only.
import { sep } from 'node:path';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { oneLine } from '../../lib/text/excerpt';
import { maskedStart } from '../../lib/text/secrets';
import { openCommands } from '../log';
import type { Doing } from './types';

const MAX_SUBJECT_LENGTH = 200;

const latestCalls = perEngine(() => new Map<string, Delivery<'call-start'>>());

export function followDoing(delivery: Delivery, engine: Engine): void {
  const calls = latestCalls(engine);
  const { sessionId, reply } = delivery;
  const isOfLatest = 'call' in delivery && delivery.call.id === calls.get(sessionId)?.call.id;
  const isOver =
    delivery.kind === 'call-end' || (delivery.kind === 'request' && reply.answer?.type === 'deny')
      ? isOfLatest
      : ['prompt', 'turn-end', 'session-end'].includes(delivery.kind);
  if (delivery.kind === 'call-start' && reply.stop?.decision !== 'deny') calls.set(sessionId, delivery);
  else if (isOver || delivery.kind === 'call-start') calls.delete(sessionId);
}

export const forgetDoing = (engine: Engine, sessionId: string): void => void latestCalls(engine).delete(sessionId);

export function doingOf(engine: Engine, sessionId: string): Doing | null {
  const start = latestCalls(engine).get(sessionId);
  if (!start) {
    // One that began before this engine did, or beside a call that has ended.
    const [command] = openCommands(engine.store.db, sessionId, 'running');
    return command === undefined ? null : { tool: '', subject: oneLine(command, MAX_SUBJECT_LENGTH) };
  }
  const { name, action, subject = '' } = start.call;
  const inProject = start.project.root + sep;
  const path = subject.startsWith(inProject) ? subject.slice(inProject.length) : subject;
  return {
    tool: action.kind === 'shell' ? '' : action.kind === 'mcp' ? `${action.server} › ${action.tool}` : name,
    subject: oneLine(maskedStart(action.kind === 'shell' ? action.command : path, 1_000), MAX_SUBJECT_LENGTH),
  };
}
