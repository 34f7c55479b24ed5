// Whether one rule matches one thing. A rule's pattern is compiled when it is first used.
import { type CommandPattern, commandPattern, fitsPieces } from './command-pattern';
import { type PathPattern, pathOfRuleForm, pathPattern } from './paths';
import { COMMAND_TOOLS } from './syntax';
import type { Need, Place, PlacedRule, Rule } from './types';

/** A rule with what its meaning depends on. */
export type ListedRule = Pick<PlacedRule, 'rule' | 'list' | 'scope'>;

const commandPatterns = new WeakMap<Rule, CommandPattern>();
const pathPatterns = new WeakMap<Rule, PathPattern>();

export function patternOf(rule: Rule): CommandPattern {
  if (!commandPatterns.has(rule)) commandPatterns.set(rule, commandPattern(rule.content ?? '*'));
  return commandPatterns.get(rule) as CommandPattern;
}

/** Whether the rule is about every call of this tool. */
export function matchesTool({ tool, content }: Rule, name: string): boolean {
  if (content !== undefined) return false;
  if (tool.includes('*')) return fitsPieces(tool.split('*'), name);
  return tool === name || (/^mcp__(?!.*__)/.test(tool) && name.startsWith(`${tool}__`));
}

export function matchesPath({ rule, list, scope }: ListedRule, tool: string, path: string, place: Place): boolean {
  if (rule.tool !== tool || rule.content === undefined) return false;
  if (!pathPatterns.has(rule)) pathPatterns.set(rule, pathPattern(rule.content, list));
  return (pathPatterns.get(rule) as PathPattern)(path, place, scope);
}

export function matchesHost({ tool, content }: Rule, host: string): boolean {
  if (tool !== 'WebFetch' || content === undefined) return false;
  return fitsPieces(content.slice('domain:'.length).toLowerCase().split('*'), host);
}

/** Whether an allow rule gives what is needed. */
export function meets(listed: ListedRule, { tool, text }: Need, place: Place): boolean {
  const { rule } = listed;
  if (matchesTool(rule, tool)) return true;
  if (COMMAND_TOOLS.includes(tool)) return rule.tool === tool && patternOf(rule).matches(text);
  if (tool === 'WebFetch') return matchesHost(rule, text);
  if (tool !== 'Read' && tool !== 'Edit') return rule.tool === tool && rule.content === text;
  // Leave to edit a file is leave to read it.
  return (
    (rule.tool === 'Edit' || rule.tool === tool) && matchesPath(listed, rule.tool, pathOfRuleForm(text, place), place)
  );
}
