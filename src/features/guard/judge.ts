import type { ToolCall } from '../../claude/payload';
import { isUnknown, spell } from '../../shell/marks';
import { isOneOf } from '../../shell/options';
import { withSlashes } from '../../shell/paths';
import { MAX_COMMAND_LENGTH, MAX_NESTING } from '../../shell/reader';
import type { Reading, Run, Touch, Unreadable } from '../../shell/types';
import { oneLine } from '../../text/excerpt';
import { BUILT_IN_RULES, isBuiltIn } from './catalog';
import { isExcepted } from './exceptions';
import type { Policy } from './policy';
import { readCall } from './read-call';
import { matchRun } from './rules/commands';
import { matchDestruction, matchRemoteDelete } from './rules/deletes';
import { matchPaths } from './rules/paths';
import { ProtectedPaths } from './rules/protected-paths';
import { Reach } from './rules/reach';
import { Scene, type Situation } from './scene';
import { MAX_PATTERN_LENGTH, titleOf } from './settings';
import type { Finding, Match, Verdict } from './types';

const MAX_FINDINGS = 10;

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
function printsVariables({ program, args }: Run): boolean {
  if (isOneOf(program, 'env set export declare')) return args.every((word) => word === '-p');
  return program === 'printenv' || (isOneOf(program, 'echo printf') && args.some(isUnknown));
}

/** Each different touch once, and once more where it lands if its `cd` is going to fail. */
function* touchesOf({ touches, runs }: Reading, scene: () => Scene): Generator<Touch> {
  const seen = new Set<string>();
  const showsLoaded = lazy(() => runs.some(printsVariables));
  for (const touch of touches) {
    const { access, written, how, recursive, mayBeFolder, from, except, run, ifCdFails } = touch;
    const key = [
      access,
      written,
      how,
      recursive,
      mayBeFolder,
      from,
      except,
      run.place,
      ifCdFails?.path,
      how === 'permissions' && run.args[0],
    ].join('\0');
    if (seen.has(key) || run.place === 'container' || (how === 'load' && !showsLoaded())) continue;
    seen.add(key);
    yield touch;
    if (
      ifCdFails &&
      ifCdFails.path !== touch.path &&
      run.place === 'here' &&
      !scene().disk.isFolder(ifCdFails.folder)
    ) {
      yield { ...touch, path: ifCdFails.path, written: ifCdFails.path };
    }
  }
}

function adviceOf(rule: string, policy: Policy): string {
  if (isBuiltIn(rule)) return BUILT_IN_RULES[rule].advice;
  const own = [...policy.pathRules, ...policy.commandRules].find(({ id }) => id === rule);
  const usual =
    own?.kind === 'path'
      ? 'Leave it alone, and tell the user what you needed from it.'
      : 'Give the user the command to run.';
  return own?.advice || usual;
}

/** What the rules say about a tool call. It only looks: nothing is run, changed or recorded. */
export async function judge(tool: ToolCall, situation: Situation, policy: Policy): Promise<Verdict> {
  const reading = readCall(tool, situation);
  const scene = lazy(() => new Scene(situation, reading.created));
  const fromReading = lazy(() => new ProtectedPaths(scene(), policy.pathRules, true));
  const fromChange = lazy(() => new ProtectedPaths(scene(), policy.pathRules, false));
  const findings = new Map<string, Finding>();
  let isDenied = false;
  const weigh = (matches: readonly Match[]): void => {
    for (const match of matches) {
      const level = policy.levelOf(match.rule);
      const decision = level === 'deny' && !match.isUncertain ? 'deny' : 'ask';
      const key = `${decision} ${match.rule} ${match.matched.slice(0, MAX_PATTERN_LENGTH)}`;
      if (level === 'off' || findings.has(key) || (findings.size >= MAX_FINDINGS && (isDenied || decision === 'ask')))
        continue;
      const [matched, subject] = [oneLine(spell(match.matched), MAX_PATTERN_LENGTH), oneLine(match.subject, Infinity)];
      if (isExcepted({ ...match, subject }, policy, scene)) continue;
      findings.set(key, {
        ...match,
        matched,
        subject,
        decision,
        title: titleOf(match.rule),
        advice: adviceOf(match.rule, policy),
      });
      isDenied ||= decision === 'deny';
    }
  };

  weigh(reading.runs.flatMap((run) => matchRun(run, policy, scene)));
  for (const touch of touchesOf(reading, scene)) {
    if (touch.run.place === 'host') {
      weigh(matchRemoteDelete(touch));
      continue;
    }
    const reach = new Reach(scene(), touch);
    weigh(await matchDestruction(scene(), reach));
    // No search of the whole disk to add to a refusal.
    if (isDenied && reach.isWide) continue;
    weigh(await matchPaths(scene(), touch.access === 'read' ? fromReading() : fromChange(), reach));
  }
  if (reading.unreadable) {
    const why = describe(reading.unreadable);
    weigh([{ rule: 'unreadable', matched: why, subject: why }]);
  }
  const ordered = ['deny', 'ask'].flatMap((level) =>
    [...findings.values()].filter(({ decision }) => decision === level),
  );
  return { decision: ordered[0]?.decision ?? null, findings: ordered };
}

/** Whether a rule that is on would stop a change to this file. */
export function isProtected(path: string, situation: Situation, policy: Policy): boolean {
  const scene = new Scene(situation, []);
  const guarded = new ProtectedPaths(scene, policy.pathRules, false);
  return [scene.key(withSlashes(path)), scene.locate(path)].some((spelling) => {
    const builtIn = guarded.builtInRule(spelling, { access: 'write' });
    return [...guarded.ownRules(spelling), ...(builtIn ? [builtIn] : [])].some(
      (rule) => policy.levelOf(rule) !== 'off' && !isExcepted({ rule, subject: spelling }, policy, () => scene),
    );
  });
}
