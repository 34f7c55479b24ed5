import { eventInfo } from './events';

/** The usual tools first. Not every session is offered all of them. */
export const TOOL_NAMES = `Bash Edit Write Read NotebookEdit Glob Grep WebFetch WebSearch Agent Skill PowerShell
AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskStop Monitor LSP
EnterWorktree ExitWorktree CronCreate CronDelete CronList ScheduleWakeup SendMessage ListAgents ToolSearch Workflow
ListMcpResourcesTool ReadMcpResourceTool Artifact TaskOutput PushNotification RemoteTrigger SendUserFile`.split(/\s/);

/** Former names that the client still accepts. */
export const TOOL_ALIASES: ReadonlyMap<string, string> = new Map([['Task', 'Agent']]);

export type Matcher =
  { kind: 'all' } | { kind: 'names'; names: string[] } | { kind: 'regex'; regex: RegExp } | { kind: 'invalid' };

/** Letters, digits and a few separators make a list of exact names. Anything else is an unanchored regex. */
export function parseMatcher(text: string | undefined): Matcher {
  if (!text || text === '*') return { kind: 'all' };
  if (/^[\w ,|-]+$/.test(text)) {
    return { kind: 'names', names: text.split(/[|,]/).flatMap((name) => name.trim() || []) };
  }
  try {
    return { kind: 'regex', regex: new RegExp(text) };
  } catch {
    return { kind: 'invalid' };
  }
}

export function matches(matcher: Matcher, value: string): boolean {
  if (matcher.kind === 'all' || matcher.kind === 'invalid') return matcher.kind === 'all';
  const spellings = [value];
  for (const [alias, name] of TOOL_ALIASES) if (name === value) spellings.push(alias);
  return spellings.some((name) => (matcher.kind === 'names' ? matcher.names.includes(name) : matcher.regex.test(name)));
}

/** The known values that a matcher of this event is tested against. */
export function candidatesOf(event: string): readonly string[] {
  const info = eventInfo(event);
  return info?.matches === 'tool_name' ? TOOL_NAMES : (info?.values ?? []);
}

/** Several rules in one `if` are read as one whose pattern holds the rest, which no real call fits. */
export function joinsRules({ pattern = '' }: Condition): boolean {
  return /^[^()]*\)\s*[|,&]+\s*\w+\(/.test(pattern);
}

export interface Condition {
  tool: string;
  /** Absent when every call of the tool passes. */
  pattern?: string;
}

/** An `if` is one permission rule, such as `Bash(git *)`. Anything else never passes, and gives undefined. */
export function parseCondition(text: string): Condition | undefined {
  const [, name, pattern] = /^([\w-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (name === undefined) return undefined;
  return { tool: TOOL_ALIASES.get(name) ?? name, pattern: pattern && pattern !== '*' ? pattern : undefined };
}
