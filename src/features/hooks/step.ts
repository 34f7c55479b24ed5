import type { ClientEnvironment } from '../../agents/claude/environment';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { RecentPayloads } from './bench/recent-payloads';
import { watchSettings } from './settings-watch';

/** What the test bench borrows from real sessions. */
export const seenInSessions = perEngine(() => ({
  payloads: new RecentPayloads(),
  environments: new Map<string, ClientEnvironment>(),
}));

export function start(engine: Engine): void {
  watchSettings(engine);
}

export function handle({ event, at, raw, env, project }: Delivery, engine: Engine): void {
  const { payloads, environments } = seenInSessions(engine);
  const folder = env.CLAUDE_PROJECT_DIR ?? project.root;
  payloads.add(event, { at, project: project.root, raw });
  if (!environments.has(folder) || event === 'SessionStart' || event === 'UserPromptSubmit')
    watchSettings(engine, folder);
  environments.set(folder, env);
}
