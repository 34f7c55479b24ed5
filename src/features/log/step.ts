import type { ToolCall } from '../../agents/claude/payload';
import { commandOf } from '../../agents/claude/tools';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { openCalls } from './open-calls';
import { kindOf, recordCall } from './record';
import { isPaused, isRecorded } from './recording';

const TASK_STOPPING_TOOLS = ['TaskStop', 'KillShell'];
const UPKEEP_EVENTS = ['SessionStart', 'Stop', 'SessionEnd'];
/** With the app closed there is no background, so a turn's end does this much upkeep itself. */
const UPKEEP_MS = 50;
/** Masking a longer one would keep other sessions waiting. */
const LONG_COMMAND = 32 * 1024;

const silentEnds = () => import('./silent-ends');

async function handleCall(delivery: Delivery, tool: ToolCall, engine: Engine): Promise<void> {
  const { event, payload } = delivery;
  const { db, config } = engine.store;
  if (event === 'PostToolUse' && TASK_STOPPING_TOOLS.includes(tool.name)) {
    (await silentEnds()).settleStoppedTask(db, payload);
    return engine.changed('log');
  }
  const kind = kindOf(tool);
  if (!kind) return;
  if (isPaused(config)) return (await import('./pause')).reportPause(delivery, engine);
  if (!isRecorded(engine.store, delivery.project)) return;
  if (engine.isLive && (commandOf(tool)?.length ?? 0) > LONG_COMMAND) {
    await (await import('./work')).recordInWorker(engine, delivery, tool, kind);
  } else {
    recordCall(db, delivery, tool, kind);
  }
  engine.changed('log');
  if (event !== 'PreToolUse') return;
  // An earlier call of this agent either runs alongside, or was refused.
  const earlier = openCalls(db, payload.session_id).filter(
    ({ outcome, useId, agentId }) =>
      outcome === 'running' && useId !== tool.useId && agentId === (payload.agent_id ?? null),
  );
  if (earlier.length > 0) (await silentEnds()).settleRefusals(db, payload, earlier);
}

async function handleTurn({ event, payload }: Delivery, engine: Engine): Promise<void> {
  const { db, config } = engine.store;
  (await silentEnds()).settleTurn(db, event, payload);
  engine.changed('log');
  if (!UPKEEP_EVENTS.includes(event)) return;
  if (engine.isLive) return start(engine);
  const { retentionOf, upkeepStep } = await import('./upkeep');
  const deadline = Date.now() + UPKEEP_MS;
  while (upkeepStep(db, retentionOf(config)) && Date.now() < deadline);
}

export function handle(delivery: Delivery, engine: Engine): Promise<void> {
  return delivery.tool ? handleCall(delivery, delivery.tool, engine) : handleTurn(delivery, engine);
}

export async function start(engine: Engine): Promise<void> {
  (await import('./work')).startUpkeep(engine);
}
