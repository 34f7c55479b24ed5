import { TimeSlice } from '../../lib/async/time-slice';
import { MAX_COMMAND_LENGTH, MAX_NESTING } from '../../lib/shell/limits';
import { isUnknown } from '../../lib/shell/marks';
import { isOneOf } from '../../lib/shell/options';
import { withSlashes } from '../../lib/shell/paths';
import type { Run, Touch, Unreadable } from '../../lib/shell/types';
import { accessAdvice } from '../../lib/system/access';
import { Problem } from '../../lib/text/problem';
import { isExcepted } from './exceptions';
import { Findings } from './findings';
import { type CallContext, FolderLayout } from './folder-layout';
import type { Policy } from './policy';
import type { JudgedCall } from './read-call';
import { type CallReading, readCall } from './read-call';
import { matchRun } from './rules/commands';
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

/**
 * A folder within the call's reach that Hooktray may not list, though the terminal perhaps may. A search passes over a
 * subfolder whose modes keep the user out, such as a database's, so that is no reason to ask.
 */
function refusedFolder({ disk }: FolderLayout, { touch, start }: Reach): string | undefined {
  const refusals = disk.takeRefusals();
  return refusals.find(({ folder, code }) => touch.access !== 'read' || code === 'EPERM' || folder === start)?.folder;
}

const cannotList = (folder: string): Problem =>
  new Problem(
    `Hooktray may not list ${folder}. ${accessAdvice().en}`,
    `Hooktray 无权列出 ${folder}。${accessAdvice().zh}`,
  );

/** What the rules say about a tool call. It only looks: nothing is run, changed or recorded. */
export async function judge(call: JudgedCall, context: CallContext, policy: Policy): Promise<Verdict> {
  const reading = readCall(call, context);
  const layout = lazy(() => new FolderLayout(context, reading.created));
  const fromReading = lazy(() => new ProtectedPaths(layout(), policy.pathRules, true));
  const fromChange = lazy(() => new ProtectedPaths(layout(), policy.pathRules, false));
  const findings = new Findings(policy, layout);
  const giveUp = (why: string): Verdict => {
    findings.add([{ rule: 'unreadable', matched: why, subject: why }]);
    return findings.verdict();
  };
  const slice = new TimeSlice(MAX_SECONDS * 1000);
  let refused: string | undefined;
  const tooSlow = `more than ${MAX_SECONDS} seconds to judge`;

  for (const run of reading.runs) {
    if (slice.isUsedUp && !(await slice.pause())) return giveUp(tooSlow);
    findings.add(matchRun(run, policy, layout));
  }
  for (const touch of touchesOf(reading, call.action.kind === 'shell' ? call.action.command : '', layout)) {
    if (slice.isUsedUp && !(await slice.pause())) return giveUp(tooSlow);
    if (touch.run.place !== 'here') {
      findings.add(matchElsewhere(touch));
      continue;
    }
    const reach = new Reach(layout(), touch);
    findings.add(await matchDestruction(layout(), reach));
    // No search of the whole disk to add to a refusal.
    if (findings.isDenied && reach.isWide) continue;
    findings.add(await matchPaths(layout(), touch.access === 'read' ? fromReading() : fromChange(), reach));
    refused ??= refusedFolder(layout(), reach);
  }
  if (refused && !findings.isDenied) throw cannotList(refused);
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
