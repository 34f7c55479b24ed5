import type { CallPlace } from '../../core/commands';
import { rememberEffects } from '../../core/commands';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { StopReason } from '../../core/reply';
import { NotBrief } from '../../lib/shell/limits';
import type { Project } from '../../store/project';
import type { Store } from '../../store/store';
import { isCoveredByBackups } from '../backups';
import type { CallContext } from './folder-layout';
import { isProtected, judge } from './judge';
import type { Policy } from './policy';
import { policyFor, readRulebook } from './policy';
import type { JudgedCall } from './read-call';
import { onFreeThread } from './threads';
import type { Verdict } from './types';

export const callContextOf = (store: Store, { cwd, project, env }: CallPlace): CallContext => ({
  cwd,
  project,
  env,
  locations: store.locations,
  isBackedUp: (path) => isCoveredByBackups(store, project, path),
});

export const policyOf = ({ config }: Store, project: Project): Policy =>
  policyFor(readRulebook(config), project.repository);

/** What the rules say, whether or not the guard is paused. A long command is judged on another thread. */
export async function verdictOn(
  engine: Engine,
  { name, action }: JudgedCall,
  { cwd, project, env }: CallPlace,
): Promise<Verdict> {
  const { store } = engine;
  const place = { cwd, project, env };
  try {
    return await judge({ name, action }, { ...callContextOf(store, place), isBrief: true }, policyOf(store, project));
  } catch (error) {
    if (!(error instanceof NotBrief) || action.kind !== 'shell') throw error;
    const { verdict, effects } = await onFreeThread(engine, (thread) => thread.run('judgeLong', action, place));
    rememberEffects(action, effects);
    return verdict;
  }
}

export async function verdictOnEvent(delivery: Delivery<'call-start' | 'request'>, engine: Engine): Promise<Verdict> {
  const { agent, call, project } = delivery;
  const action = (await agent.hiddenCommands(delivery, project.root)) ?? call.action;
  return verdictOn(engine, { name: call.name, action }, delivery);
}

/** Whether the guard would stop a change to this file. A pause does not lift it: that is for the person's own calls. */
export const isProtectedFile = (store: Store, project: Project, path: string): boolean =>
  isProtected(path, callContextOf(store, { cwd: project.root, project, env: {} }), policyOf(store, project));

/** `call` lets a link open the recorded stop, where there is one. */
export function stopReasonsOf({ findings }: Verdict, call?: string): StopReason[] {
  return findings.map(({ rule, title, matched, advice, subject, changesFiles = false, lostWork }) => ({
    source: 'guard',
    ruleId: rule,
    title,
    matched,
    advice,
    subject,
    changesFiles,
    lostWork,
    link: { view: 'guard', params: { rule, ...(call !== undefined && { call }) } },
  }));
}
