import { TimeSlice } from '../../lib/async/time-slice';
import { Disk } from './disk';
import type { CallContext } from './folder-layout';
import { judge } from './judge';
import { policyFor } from './policy';
import { shellCall } from './read-call';
import { compileNewRule } from './self-test';
import type { OwnRule } from './settings';
import type { Replay } from './types';

export const REPLAYED_COMMANDS = 5_000;
const MAX_EXAMPLES = 5;
const MAX_REPLAY_MS = 10_000;

export interface PastCommand {
  command: string;
  tool: string;
  context: CallContext;
}

/** Tries one rule alone on past commands, newest first, against the files as they are today. */
export async function replay(rule: OwnRule, commands: Iterable<PastCommand>, signal: AbortSignal): Promise<Replay> {
  const compiled = compileNewRule({ ...rule, level: 'deny', project: undefined });
  const rulebook = { levels: {}, projectLevels: {}, rules: [compiled], rescued: [], exceptions: [], problems: [] };
  const policy = {
    ...policyFor(rulebook, ''),
    levelOf: (id: string) => (id === compiled.id ? 'deny' : 'off'),
  } as const;
  const disk = new Disk();
  const examples = new Set<string>();
  const slice = new TimeSlice(MAX_REPLAY_MS);
  let [stopped, total] = [0, 0];
  for (const { command, tool, context } of commands) {
    if (rule.project !== undefined && context.project.repository !== rule.project) continue;
    if (signal.aborted || (slice.isUsedUp && !(await slice.pause()))) break;
    total++;
    const { decision } = await judge(
      shellCall(command, tool === 'PowerShell'),
      { ...context, disk, policyOf: () => policy, ignoresState: true },
      policy,
    );
    if (decision === null) continue;
    stopped++;
    if (examples.size < MAX_EXAMPLES) examples.add(command.slice(0, 500));
  }
  return { stopped, total, examples: [...examples] };
}
