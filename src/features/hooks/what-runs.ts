import picomatch from 'picomatch';
import { handlerTypeOf, handlerTypesOn } from '../../claude/handler-fields';
import { matches, parseCondition, parseMatcher, TOOL_ALIASES } from '../../claude/matcher';
import { tryJsonObject } from '../../text/json-document';
import { stringAt } from '../../text/json-value';
import { skipReasons } from './doctor';
import { handlerShape } from './doctor/shape-rules';
import { shellFacts } from './doctor/shell-facts';
import { handlerPath, handlerText, hooksIn, type PlacedHook } from './hook-list';
import type { Source } from './types';

export interface Call {
  tool: string;
  /** The command line or the file's path. Without it, a pattern in `if` leaves the answer open. */
  argument?: string;
  folder: string;
  home: string;
}

export type Verdict = 'runs' | 'depends' | 'if-fails' | 'duplicate' | 'invalid' | 'file-skipped' | 'disabled';

export interface Answer {
  source: Source;
  hook: PlacedHook;
  verdict: Verdict;
}

const WRAPPERS = /^(?:(?:timeout(?: -\S+)* \d\S*|time|nice(?: -n -?\d+)?|nohup|env(?: \w+=\S*)*|stdbuf(?: -\S+)*) )+/;
const PATH_TOOLS = new Set(['Read', 'Edit', 'Write', 'NotebookEdit']);

function commandPasses(pattern: string, command: string): Verdict {
  const rule = pattern.replace(/:\*$/, ' *');
  const source = rule.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replace(/^([^*]*) \*$/, '$1(?: *)?').replaceAll('*', '.*');
  const regex = new RegExp(`^${source}$`, 's');
  const { runs, error } = shellFacts(command);
  const lines = runs.map(({ words }) => words.join(' '));
  if (lines.some((line) => regex.test(line) || regex.test(line.replace(WRAPPERS, '')))) return 'runs';
  // Where the client cannot tell what a command will be, it may run the hook to be safe.
  return error || /[$`]/.test(command) ? 'depends' : 'if-fails';
}

/** Patterns are those of .gitignore, with `//` for the root and `~/` for the home folder. */
function pathPasses(pattern: string, argument: string, { folder, home }: Call): Verdict {
  const [project, user] = [folder, home].map((path) => path.replaceAll('\\', '/')) as [string, string];
  const given = argument.replaceAll('\\', '/').replace(/^~(?=\/)/, () => user);
  const file = /^(?:\/|[A-Za-z]:)/.test(given) ? given : `${project}/${given.replace(/^\.\//, '')}`;
  const [, start = '', rest = ''] = /^(\/\/|~\/|\.\/|\/)?(.*?)\/?$/s.exec(pattern) ?? [];
  const isAnywhere = /^(?:\.\/)?$/.test(start) && (!rest.includes('/') || rest.startsWith('**/'));
  const bases = isAnywhere ? [''] : ({ '//': [''], '~/': [user], '/': [project, ''] }[start] ?? [project]);
  const glob = isAnywhere ? `**/${rest}` : rest || '**';
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true, nocase: true, nobrace: true, noextglob: true, nonegate: true });
  const within = file.startsWith(`${project}/`) && isAnywhere ? [project] : bases;
  return within.some((base) => file.startsWith(`${base}/`) && isMatch(file.slice(base.length + 1))) ? 'runs' : 'if-fails';
}

export function conditionVerdict(text: string | undefined, call: Call): Verdict {
  if (!text) return 'runs';
  const condition = parseCondition(text);
  if (condition?.tool !== (TOOL_ALIASES.get(call.tool) ?? call.tool)) return 'if-fails';
  if (condition.pattern === undefined) return 'runs';
  if (call.argument && call.tool === 'Bash') return commandPasses(condition.pattern, call.argument);
  return call.argument && PATH_TOOLS.has(call.tool) ? pathPasses(condition.pattern, call.argument, call) : 'depends';
}

/** Each hook of the events whose matcher hits the call, and whether the client would really run it. */
export function whatRuns(files: (Source & { text: string | null })[], events: readonly string[], call: Call): Answer[] {
  const read = files.map((source) => ({ source, settings: tryJsonObject(source.text ?? ''), isSkipped: skipReasons(source.text ?? '').length > 0 }));
  const says = (key: string, isManaged: boolean): boolean =>
    read.some(({ source, settings, isSkipped }) => !isSkipped && source.scope !== 'plugin' && (source.scope === 'managed') === isManaged && settings?.[key] === true);
  const onlyManaged = says('disableAllHooks', false) || says('allowManagedHooksOnly', true);
  const nothing = says('disableAllHooks', true);
  const tool = TOOL_ALIASES.get(call.tool) ?? call.tool;
  const started = new Set<string>();

  const judge = (source: Source, hook: PlacedHook): Verdict => {
    const { event, handler } = hook;
    const type = handlerTypeOf(handler);
    if (nothing || (onlyManaged && source.scope !== 'managed')) return 'disabled';
    if (!type || !handlerTypesOn(event).includes(type) || handlerShape(handler, handlerPath(hook)).length > 0) return 'invalid';
    const verdict = conditionVerdict(stringAt(handler, 'if'), call);
    if (verdict === 'if-fails') return verdict;
    const key = JSON.stringify([event, type, handlerText(handler), handler.shell ?? 'bash', handler.input, handler.if ?? '', source.plugin?.root]);
    if (started.has(key)) return 'duplicate';
    started.add(key);
    return verdict;
  };
  return read.flatMap(({ source, settings, isSkipped }) =>
    hooksIn(settings)
      .filter(({ event, matcher }) => events.includes(event) && matches(parseMatcher(matcher), tool))
      .map((hook) => ({ source, hook, verdict: isSkipped ? 'file-skipped' : judge(source, hook) })),
  );
}
