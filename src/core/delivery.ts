import type { ClientEnvironment } from '../agents/claude/environment';
import type { ConnectedEvent, Payload, ToolCall } from '../agents/claude/payload';
import type { Reply } from '../agents/claude/reply';
import type { Answerer, StopReason } from '../features/alerts/types';
import type { JsonObject } from '../lib/text/json-value';
import type { Project } from '../store/project';
import type { Engine } from './engine';

/** One event on its way through the steps. Each step sees what the earlier ones concluded. */
export interface Delivery {
  /** The same when the helper tries again after the app died. */
  id: string;
  at: number;
  event: ConnectedEvent;
  payload: Payload;
  raw: JsonObject;
  /** On tool events. A live engine fills in `useId` for a PermissionRequest from the PreToolUse before it. */
  tool?: ToolCall;
  env: ClientEnvironment;
  cwd: string;
  project: Project;
  /** Aborts when the client stops waiting for the hook. */
  signal: AbortSignal;
  reply: Reply;
  /** PreToolUse: why the call is stopped. The popup of an `ask` shows these. */
  stopReasons: StopReason[];
  /** PreToolUse: whether the files that the call may change are saved. */
  backedUp?: 'all' | 'some' | 'none';
  /** PermissionRequest: who ended it. `reply.decision` holds the answer given in Hooktray. */
  answeredBy?: Answerer;
}

/** What a module in `steps/` exports. */
export interface Step {
  handle(delivery: Delivery, engine: Engine): void | Promise<void>;
  /** Runs when a live engine starts: watchers, clean-up, recovery. Nothing may poll. */
  start?(engine: Engine): void | Promise<void>;
}
