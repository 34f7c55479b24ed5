import type { ClientEnvironment } from '../agents/claude/environment';
import { type ConnectedEvent, isConnectedEvent, parsePayload } from '../agents/claude/payload';
import { PROBE_TYPE } from '../agents/claude/probe';
import { type Reply, serializeReply, stopCall } from '../agents/claude/reply';
import { STEPS, type StepEntry } from '../app/features';
import { withDrive } from '../lib/shell/paths';
import { messageOf, Problem } from '../lib/text/problem';
import { findProject } from '../store/projects';
import { type Frame, MAX_PAYLOAD_BYTES } from './channel/frame';
import { ENGINE_DEADLINE_SECONDS } from './deadlines';
import type { Delivery } from './delivery';
import type { Engine } from './engine';

async function report(engine: Engine, where: string, error: unknown): Promise<void> {
  (await import('./faults')).reportFault(engine, where, error);
}

/** Node would take Git Bash's /c/work for C:\c\work. A list of folders is left for `foldersOfPath`. */
function inSystemForm(env: ClientEnvironment): ClientEnvironment {
  if (process.platform !== 'win32') return env;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value && !name.endsWith('PATH') ? withDrive(value) : value]),
  );
}

function toDelivery(engine: Engine, frame: Frame, event: ConnectedEvent, signal: AbortSignal, reply: Reply): Delivery {
  if (frame.payload === null) throw new Error(`the payload is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB`);
  const parsed = parsePayload(event, frame.payload);
  const env = inSystemForm(frame.env);
  const { home } = engine.store.locations;
  const cwd = parsed.payload.cwd ?? env.CLAUDE_PROJECT_DIR ?? home;
  const project = findProject(env.CLAUDE_PROJECT_DIR ?? cwd, home);
  return { ...parsed, id: frame.deliveryId, at: Date.now(), event, env, cwd, project, signal, reply, stopReasons: [] };
}

function before(deadline: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('it took too long')), deadline - Date.now());
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface PipelineOptions {
  steps?: readonly StepEntry[];
  deadlineMs?: number;
}

async function runSteps(engine: Engine, delivery: Delivery, options: PipelineOptions): Promise<void> {
  const { steps = STEPS, deadlineMs = ENGINE_DEADLINE_SECONDS * 1000 } = options;
  let deadline = Date.now() + deadlineMs;
  for (const step of steps) {
    if (!step.events.includes(delivery.event) || step.wants?.(delivery, engine.isLive) === false) continue;
    try {
      const work = (await step.load()).handle(delivery, engine);
      if (work && step.waits) {
        await work;
        deadline = Date.now() + deadlineMs;
      } else if (work) await before(deadline, work);
    } catch (error) {
      const question = step.askOnFailure?.(delivery);
      if (question) {
        const reason = `${question}: ${messageOf(error)}`;
        stopCall(delivery.reply, 'ask', reason);
        delivery.stopReasons.push({ source: step.name, title: { en: reason, zh: reason } });
      }
      // The Inbox cannot tell of a database that it cannot open, so the session's start does.
      const note = `Hooktray: ${messageOf(error)}`;
      const { event, reply } = delivery;
      if (event === 'SessionStart' && error instanceof Problem && !reply.notes.includes(note)) reply.notes.push(note);
      await report(engine, `${step.name} on ${delivery.event}`, error);
    }
  }
}

/** Takes one event through every step and returns the hook's output. One step's failure never stops the others. */
export async function handleFrame(
  engine: Engine,
  frame: Frame,
  signal: AbortSignal,
  options: PipelineOptions = {},
): Promise<string> {
  const { event } = frame;
  if (!isConnectedEvent(event)) return '';
  const reply: Reply = { context: [], notes: [] };
  try {
    const delivery = toDelivery(engine, frame, event, signal, reply);
    if (delivery.payload.notification_type === PROBE_TYPE) reply.notes.push(delivery.payload.message ?? '');
    else await runSteps(engine, delivery, options);
  } catch (error) {
    if (event === 'PreToolUse') stopCall(reply, 'ask', `Hooktray could not check this call: ${messageOf(error)}`);
    // A client that dies as a hook starts sends nothing, which is no fault.
    if (frame.payload !== '') await report(engine, `reading ${event}`, error);
  }
  return serializeReply(event, reply);
}
