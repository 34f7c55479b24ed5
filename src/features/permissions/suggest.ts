import { branchOf, exactRule, ruleForAll, runsAnything, wildcardRule } from '../../agents/claude/rules/families';
import { meets } from '../../agents/claude/rules/matching';
import { parseRule } from '../../agents/claude/rules/syntax';
import type { Need, Place } from '../../agents/claude/rules/types';
import { groupBy } from '../../lib/text/group-by';
import { type Localized, localized } from '../../lib/text/localized';
import type { RuleChoice } from './types';

const MAX_RULES = 4;

const REMEDIES = {
  denied: localized(
    'A rule for this would cover a request that you denied. Keep answering these, or add a deny rule for what you refused.',
    '为此添加规则会涵盖你拒绝过的请求。请继续逐条回答，或为你拒绝的内容添加拒绝规则。',
  ),
  anything: localized(
    'A rule for this would let Claude run anything. Put what is needed in a script, and allow that script.',
    '为此添加规则等于允许 Claude 运行任何内容。请把所需操作写成脚本，并允许该脚本。',
  ),
  varied: localized(
    'These differ each time, and a wildcard here could do harm. Put the usual case in a script, or write a narrow rule.',
    '这些请求每次都不同，在此使用通配符可能造成危害。请把常见情况写成脚本，或自行编写较窄的规则。',
  ),
};

/** The narrowest rules that end these needs, which are of one kind, and cover nothing that was denied. */
export function suggest(needs: Need[], denied: Need[], place: Place): { rules: string[]; remedy?: Localized } {
  let wasBarred = false;
  const safeRule = (some: Need[]): string[] => {
    const text = ruleForAll(some);
    const { rule } = parseRule(text, 'allow');
    if (text === undefined || !rule) return [];
    const isBarred = denied.some((need) => meets({ rule, list: 'allow', scope: 'local' }, need, place));
    wasBarred ||= isBarred;
    return isBarred ? [] : [text];
  };
  /** One rule for all, or else rules for the groups among them that come again. */
  const narrowest = (some: Need[], ...keys: ((need: Need) => string)[]): string[] => {
    const [rules, [keyOf, ...finer]] = [safeRule(some), keys];
    if (rules.length > 0 || !keyOf) return rules;
    const groups = [...groupBy(some, keyOf).values()].filter(({ length }) => length > 1);
    return groups.sort((a, b) => b.length - a.length).flatMap((group) => narrowest(group, ...finer));
  };
  const rules = narrowest(needs, branchOf, ({ text }) => text).slice(0, MAX_RULES);
  if (rules.length > 0) return { rules };
  return { rules, remedy: REMEDIES[needs.some(runsAnything) ? 'anything' : wasBarred ? 'denied' : 'varied'] };
}

/** The widths that the popup offers. Each covers every need. */
export function choicesFor(needs: Need[]): RuleChoice[] {
  const exact = needs.map(exactRule);
  const wide = needs.map((need, at) => wildcardRule(need) ?? exact[at]);
  const choice = (width: RuleChoice['width'], rules: (string | undefined)[]): RuleChoice[] =>
    rules.length > 0 && !rules.includes(undefined) ? [{ width, rules: [...new Set(rules as string[])] }] : [];
  return [...choice('exact', exact), ...(wide.join() === exact.join() ? [] : choice('kind', wide))];
}
