import { matchesPath } from './matching';
import { below, protectionOf, resolvePath, ruleForm } from './paths';
import type { Cause, Judgement, Place, PlacedRule, RuleList, RuleSet } from './types';

export const isOnFiles = ({ rule }: PlacedRule): boolean => rule.tool === 'Read' || rule.tool === 'Edit';

/** Collects what is found about one call, and weighs it. */
export class Ledger {
  readonly denials: Cause[] = [];
  readonly asks: Cause[] = [];
  readonly doubts: Cause[] = [];
  private readonly matched = new Set<PlacedRule>();
  /** Something may make the client ask. */
  mayAsk = false;
  /** Something may make the client refuse. */
  mayDeny = false;

  constructor(
    readonly rules: RuleSet,
    readonly place: Place,
  ) {}

  /** The first rule of the list that passes the test. All that do count as having matched. */
  find(list: RuleList, test: (rule: PlacedRule) => boolean): PlacedRule | undefined {
    const found = this.rules[list].filter(test);
    for (const rule of found) this.matched.add(rule);
    return found[0];
  }

  /** Notes the deny and ask rules that pass the test. */
  restrict(test: (rule: PlacedRule) => boolean, about: Omit<Cause, 'kind'> = {}): void {
    const [deny, ask] = [this.find('deny', test), this.find('ask', test)];
    if (deny) this.denials.push({ ...about, kind: 'deny-rule', rule: deny });
    if (ask) this.asks.unshift({ ...about, kind: 'ask-rule', rule: ask });
  }

  /** The same for a test that the client may or may not apply. */
  suspect(test: (rule: PlacedRule) => boolean): void {
    this.mayDeny ||= this.rules.deny.some(test);
    this.mayAsk ||= this.rules.ask.some(test);
  }

  /** Takes back the asks from this position on, as merely possible. */
  doubtAsks(from: number): void {
    if (this.asks.splice(from).length > 0) this.mayAsk = true;
  }

  doubtDenials(from: number): void {
    if (this.denials.splice(from).length > 0) this.mayDeny = true;
  }

  onPath(path: string, ...tools: string[]): (rule: PlacedRule) => boolean {
    return (rule) => tools.some((tool) => matchesPath(rule, tool, path, this.place));
  }

  isInWorkingFolders(path: string): boolean {
    const { root, home } = this.place;
    return [root, ...this.rules.folders].some((folder) => below(resolvePath(folder, root, home), path) !== undefined);
  }

  /** Notes what holds for a path under any allow rule. */
  inspect(path: string, writes: boolean, about: Omit<Cause, 'kind'> = {}): void {
    const protection = writes ? protectionOf(path, this.place) : 'no';
    if (protection === 'yes') this.asks.push({ ...about, kind: 'protected', subject: this.shown(path) });
    this.mayAsk ||= protection === 'maybe';
    if (!this.place.isLinked?.(path)) return;
    this.mayAsk = true;
    this.suspect(isOnFiles);
  }

  shown(path: string): string {
    return ruleForm(path, this.place).replace(/^\//, '') || '.';
  }

  /** `otherwise` says why a call runs that no rule matched. */
  weigh(otherwise: Cause['kind'] = 'read-only'): Judgement {
    const { denials, asks, doubts } = this;
    const matched = [...this.matched];
    const judged = (outcome: Judgement['outcome'], causes: Cause[]): Judgement => ({
      outcome,
      causes,
      doubts,
      matched,
    });
    if (denials.length > 0) return judged('deny', denials);
    const { mode = 'default' } = this.rules;
    // What no rule can remove comes first.
    const causes = [...asks.filter(({ need }) => !need), ...asks.filter(({ need }) => need)];
    if (!['default', 'manual', 'acceptEdits'].includes(mode))
      return judged('unknown', [{ kind: 'mode', subject: mode }, ...causes]);
    if (asks.length > 0 && !this.mayDeny) return judged('ask', causes);
    if (this.mayDeny || this.mayAsk || doubts.length > 0) return judged('unknown', [{ kind: 'unknown' }, ...causes]);
    const rule = matched.find(({ list }) => list === 'allow');
    return judged('allow', [rule ? { kind: 'allow-rule', rule } : { kind: otherwise }]);
  }
}
