import { spell } from '../../lib/shell/marks';
import { oneLine, truncate } from '../../lib/text/excerpt';
import { BUILT_IN_RULES, isBuiltIn } from './catalog';
import { isExcepted } from './exceptions';
import type { FolderLayout } from './folder-layout';
import type { Policy } from './policy';
import { MAX_PATTERN_LENGTH, titleOf } from './settings';
import type { Decision, Finding, Match, Verdict } from './types';

const MAX_OF_EACH_DECISION = 5;

const USUAL_ADVICE = {
  path: 'Leave it alone, and tell the user what you needed from it.',
  command: 'Give the user the command to run.',
};

const shorten = (text: string): string => oneLine(spell(truncate(text, 2 * MAX_PATTERN_LENGTH)), MAX_PATTERN_LENGTH);

/** Turns matches into a verdict, by the levels and the exceptions. */
export class Findings {
  private readonly found: Record<Decision, Finding[]> = { deny: [], ask: [] };

  constructor(
    private readonly policy: Policy,
    private readonly layout: () => FolderLayout,
  ) {}

  get isDenied(): boolean {
    return this.found.deny.length > 0;
  }

  add(matches: readonly Match[]): void {
    for (const match of matches) {
      const { rule } = match;
      const level = this.policy.levelOf(rule);
      const decision = level === 'deny' && !match.isUncertain ? 'deny' : 'ask';
      const found = this.found[decision];
      if (level === 'off' || found.length >= MAX_OF_EACH_DECISION) continue;
      const [matched, subject] = [shorten(match.matched), shorten(match.subject)];
      if (found.some((other) => other.rule === rule && other.matched === matched)) continue;
      if (isExcepted({ rule, subject }, this.policy, this.layout)) continue;
      found.push({ ...match, matched, subject, decision, title: titleOf(rule), advice: this.adviceOf(rule) });
    }
  }

  verdict(): Verdict {
    const findings = [...this.found.deny, ...this.found.ask];
    return { decision: findings[0]?.decision ?? null, findings };
  }

  private adviceOf(rule: string): string {
    if (isBuiltIn(rule)) return BUILT_IN_RULES[rule].advice;
    const own = [...this.policy.pathRules, ...this.policy.commandRules].find(({ id }) => id === rule);
    return own?.advice || USUAL_ADVICE[own?.kind ?? 'command'];
  }
}
