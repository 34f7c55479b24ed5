import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../core/engine';
import type { ToolCall } from '../../core/event';

/** For shorter and for longer commands, the answer would decide nothing. */
const [SHORTEST_MS, LONGEST_MS] = [700, 5000];
const ANSWER_WITHIN_MS = 50;

/** Whether the person was at the keyboard during a command that has just ended. Only the tray app can tell. */
export async function presenceDuring(
  engine: Engine,
  { action }: ToolCall,
  durationMs = 0,
): Promise<'present' | 'away' | undefined> {
  if (engine.host !== 'tray' || action.kind !== 'shell' || durationMs < SHORTEST_MS || durationMs > LONGEST_MS) return;
  const { surroundings } = await import('../alerts');
  const wasActive = await Promise.race([
    surroundings(engine).wasJustActive(),
    sleep(ANSWER_WITHIN_MS, undefined, { ref: false }),
  ]);
  if (wasActive) return 'present';
  // Wayland does not tell an app of input in other windows.
  return wasActive === false && !process.env.WAYLAND_DISPLAY ? 'away' : undefined;
}
