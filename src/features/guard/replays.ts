import { type Engine, perEngine } from '../../core/engine';
import type { Project } from '../../store/project';
import { findProject } from '../../store/projects';
import { recentCommands } from '../log/recent-commands';
import { type PastCommand, REPLAYED_COMMANDS, replay } from './replay';
import type { OwnRule } from './settings';
import { replayThread } from './threads';
import type { Replay } from './types';
import { callContextOf } from './verdicts';

function* pastCommands(engine: Engine): Generator<PastCommand> {
  const projects = new Map<string, Project>();
  for (const { command, tool, cwd, project: root } of recentCommands(engine.store.db, REPLAYED_COMMANDS)) {
    const project = projects.get(root) ?? findProject(root, engine.store.locations.home);
    projects.set(root, project);
    yield { command, tool, context: callContextOf(engine, project, cwd) };
  }
}

/** A replay is asked for as the person types, so each ends the one before it. */
const replays = perEngine(() => ({ latest: new AbortController() }));

/** Tries a rule on the log. A live engine does that on another thread, since the log may hold large commands. */
export function replayRule(engine: Engine, rule: OwnRule): Promise<Replay> {
  if (engine.isLive) return replayThread(engine).run('replay', rule);
  const state = replays(engine);
  state.latest.abort();
  state.latest = new AbortController();
  return replay(rule, pastCommands(engine), state.latest.signal);
}
