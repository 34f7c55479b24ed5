import type { ClientEnvironment } from '../../agents/claude/environment';
import type { ToolCall } from '../../agents/claude/payload';
import type { Engine } from '../../core/engine';
import { NotBrief } from '../../lib/shell/limits';
import type { Project } from '../../store/project';
import type { StopReason } from '../alerts/types';
import type { CallContext } from './folder-layout';
import { judge } from './judge';
import { type Policy, policyFor, readRulebook } from './policy';
import type { Verdict } from './types';

export function callContextOf(engine: Engine, project: Project, cwd: string, env: ClientEnvironment = {}): CallContext {
  const isBackedUp = async (path: string): Promise<boolean> =>
    (await import('../backups/links')).isCoveredByBackups(engine, project, path);
  return { cwd, project, env, locations: engine.store.locations, isBackedUp, isBrief: engine.isLive };
}

export const policyOf = (engine: Engine, project: Project): Policy =>
  policyFor(readRulebook(engine.store.config), project.repository);

/** What the rules say, whether or not the guard is paused. A live engine judges a long command on another thread. */
export async function verdictOn(engine: Engine, tool: ToolCall, context: CallContext): Promise<Verdict> {
  const { project, cwd, env } = context;
  try {
    return await judge(tool, context, policyOf(engine, project));
  } catch (error) {
    if (!(error instanceof NotBrief)) throw error;
    const { onFreeThread } = await import('./threads');
    return onFreeThread(engine, (thread) => thread.run('verdict', tool, { project, cwd, env }));
  }
}

/** `call` lets a link open the recorded stop, where there is one. */
export function stopReasonsOf({ findings }: Verdict, call?: string): StopReason[] {
  return findings.map(({ rule, title, matched }) => ({
    source: 'guard',
    ruleId: rule,
    title,
    matched,
    link: { view: 'guard', params: { rule, ...(call !== undefined && { call }) } },
  }));
}
