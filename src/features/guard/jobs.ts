import type { ToolCall } from '../../agents/claude/payload';
import { Engine } from '../../core/engine';
import { type CommandEffects, commandEffects, type EffectsContext } from '../../lib/shell/effects';
import type { Store } from '../../store/store';
import type { CallContext } from './folder-layout';
import { replayRule } from './replays';
import type { OwnRule } from './settings';
import type { Replay, Verdict } from './types';
import { callContextOf, verdictOn } from './verdicts';

let ownEngine: Engine | undefined;

/** One that is not live, and so does all its work on this thread. */
function engineOf({ locations }: Store): Engine {
  ownEngine ??= new Engine(locations, 'once');
  return ownEngine;
}

/** What the guard does off the engine's thread. */
export const GUARD_JOBS = {
  verdict(
    store: Store,
    tool: ToolCall,
    { project, cwd, env }: Pick<CallContext, 'project' | 'cwd' | 'env'>,
  ): Promise<Verdict> {
    return verdictOn(engineOf(store), tool, callContextOf(engineOf(store), project, cwd, env));
  },

  effects: (_: Store, command: string, context: EffectsContext): CommandEffects => commandEffects(command, context),

  replay: (store: Store, rule: OwnRule): Promise<Replay> => replayRule(engineOf(store), rule),
};

export type GuardJobs = typeof GUARD_JOBS;
