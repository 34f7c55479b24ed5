import { type CommandEffects, commandEffects, type EffectsContext } from '../lib/shell/effects';
import { NotBrief } from '../lib/shell/limits';
import type { Engine } from './engine';

/** What a command would do to files. A live engine reads a long one on another thread. */
export async function effectsOf(engine: Engine, command: string, context: EffectsContext): Promise<CommandEffects> {
  try {
    return commandEffects(command, { ...context, isBrief: engine.isLive });
  } catch (error) {
    if (!(error instanceof NotBrief)) throw error;
    return (await import('../features/guard/threads')).onFreeThread(engine, (thread) =>
      thread.run('effects', command, context),
    );
  }
}
