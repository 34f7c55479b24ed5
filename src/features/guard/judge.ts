import type { ToolCall } from '../../agents/claude/payload';
import { commandOf } from '../../agents/claude/tools';
import { MAX_COMMAND_LENGTH, MAX_NESTING } from '../../lib/shell/limits';
import { isUnknown } from '../../lib/shell/marks';
import { isOneOf } from '../../lib/shell/options';
import { withSlashes } from '../../lib/shell/paths';
import type { Run, Touch, Unreadable } from '../../lib/shell/types';
import { isExcepted } from './exceptions';
import { Findings } from './findings';
import { type CallContext, FolderLayout } from './folder-layout';
import { Pace } from './pace';
import type { Policy } from './policy';
import { type CallReading, readCall } from './read-call';
import { matchDestruction } from './rules/deletes';
import { matchElsewhere } from './rules/elsewhere';
import { matchPaths } from './rules/paths';
import { isTightening, ProtectedPaths } from './rules/protected-paths';
import { Reach } from './rules/reach';
import type { Verdict } from './types';

const MAX_SECONDS = 10;
const MAX_NAMES_CHECKED = 20;

function lazy<T>(create: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= create();
    return value;
  };
}

function describe(unreadable: Unreadable): string {
  if (unreadable.kind === 'syntax') return `syntax error: ${unreadable.message}`;
  if (unreadable.kind === 'size') return `longer than ${MAX_COMMAND_LENGTH.toLocaleString('en')} characters`;
  return unreadable.kind === 'nesting' ? `nested more than ${MAX_NESTING} levels deep` : 'expands to too much text';
}

/** After `source .env`, these would show its values. */
function printsVariables({ program, args, source }: Run, command: string): boolean {
  if (isOneOf(program, 'env set export declare')) return args.every((word) => word === '-p');
  if (!isOneOf(program, 'echo printf') || !args.some(isUnknown)) return program === 'printenv';
  const names = source.match(/(?<=\$\{?)[A-Z_]{3}\w*/g)?.slice(0, MAX_NAMES_CHECKED) ?? [];
  return names.some((name) => !command.includes(`${name}=$(`) && !command.includes(`${name}="$(`));
}

/** Each different touch once, and once more where it lands if its `cd` is going to fail. */
function* touchesOf({ touches, runs }: CallReading, command: string, layout: () => FolderLayout): Generator<Touch> {
  const seen = new Set<string>();
  const written = new Set<string>();
  const showsLoaded = lazy(() => runs.some((run) => printsVariables(run, command)));
  for (const touch of touches) {
    const { run, ifCdFails, ...effect } = touch;
    const key = JSON.stringify([effect, run.place, ifCdFails, touch.how === 'permissions' && isTightening(touch)]);
    if (seen.has(key) || (touch.how === 'load' && !showsLoaded())) continue;
    seen.add(key);
    if (touch.access === 'write' && isOneOf(run.program, 'cp cat echo printf tee')) written.add(touch.path);
    // A new file holds only what the command put there.
    if (touch.access === 'read' && written.has(touch.path) && !layout().disk.exists(touch.path)) continue;
    yield touch;
    if (!ifCdFails || ifCdFails.path === touch.path || run.place !== 'here') continue;
    if (!layout().disk.isFolder(ifCdFails.folder)) yield { ...touch, path: ifCdFails.path, written: ifCdFails.path };
  }
}

/** What the rules say about a tool call. It only looks: nothing is run, changed or recorded. */
export async function judge(call: ToolCall, context: CallContext, policy: Policy): Promise<Verdict> {
  const tool =
    call.name === 'Skill' ? await (await import('../../agents/claude/skills')).skillAsCommand(call, context) : call;
  const reading = await readCall(tool, context);
  const layout = lazy(() => new FolderLayout(context, reading.created));
  const fromReading = lazy(() => new ProtectedPaths(layout(), policy.pathRules, true));
  const fromChange = lazy(() => new ProtectedPaths(layout(), policy.pathRules, false));
  const findings = new Findings(policy, layout);
  const giveUp = (why: string): Verdict => {
    findings.add([{ rule: 'unreadable', matched: why, subject: why }]);
    return findings.verdict();
  };
  const pace = new Pace(MAX_SECONDS * 1000);
  const tooSlow = `more than ${MAX_SECONDS} seconds to judge`;

  if (reading.runs.length > 0) {
    const { matchRun } = await import('./rules/commands');
    for (const run of reading.runs) {
      if (pace.isDue && !(await pace.rest())) return giveUp(tooSlow);
      findings.add(matchRun(run, policy, layout));
    }
  }
  for (const touch of touchesOf(reading, commandOf(tool) ?? '', layout)) {
    if (pace.isDue && !(await pace.rest())) return giveUp(tooSlow);
    if (touch.run.place !== 'here') {
      findings.add(matchElsewhere(touch));
      continue;
    }
    const reach = new Reach(layout(), touch);
    findings.add(await matchDestruction(layout(), reach));
    // No search of the whole disk to add to a refusal.
    if (findings.isDenied && reach.isWide) continue;
    findings.add(await matchPaths(layout(), touch.access === 'read' ? fromReading() : fromChange(), reach));
  }
  return reading.unreadable ? giveUp(describe(reading.unreadable)) : findings.verdict();
}

/** Whether a rule that is on would stop a change to this file. */
export function isProtected(path: string, context: CallContext, policy: Policy): boolean {
  const layout = new FolderLayout(context, []);
  const guarded = new ProtectedPaths(layout, policy.pathRules, false);
  return [layout.key(withSlashes(path)), layout.locate(path)].some((spelling) => {
    const builtIn = guarded.builtInRule(spelling, { access: 'write' });
    return [...guarded.ownRules(spelling), ...(builtIn ? [builtIn] : [])].some(
      (rule) => policy.levelOf(rule) !== 'off' && !isExcepted({ rule, subject: spelling }, policy, () => layout),
    );
  });
}
