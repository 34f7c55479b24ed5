import type { Localized } from '../../../lib/text/localized';

/** In the order of their precedence. */
export const RULE_LISTS = ['deny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

export type RuleScope = 'user' | 'project' | 'local' | 'managed';

/** `Bash(npm test)` is the tool `Bash` with the content `npm test`. Without content it is about every call. */
export interface Rule {
  tool: string;
  content?: string;
}

/** One element of a list of rules, whatever it holds. */
export interface RuleEntry {
  list: RuleList;
  /** As written, or its JSON if it is not a string. */
  text: string;
  file: string;
  scope: RuleScope;
  index: number;
  line: number;
  /** One of these two is set. */
  rule?: Rule;
  problem?: Localized;
}

export type PlacedRule = RuleEntry & { rule: Rule };

/** What all the files of a session come to. */
export interface RuleSet extends Record<RuleList, PlacedRule[]> {
  /** `additionalDirectories`, as written. */
  folders: string[];
  mode?: string;
  /** The client may then run a command unasked. */
  isSandboxed?: boolean;
}

export interface Place {
  /** Where the client was started. */
  root: string;
  cwd: string;
  home: string;
  configFolder: string;
  /** Whether a symlink lies on the way to a path, so that the client checks a second path too. */
  isLinked?(path: string): boolean;
}

/** What an allow rule would have to match: a part of a command, a path in the form of a rule, a host, or just a tool. */
export interface Need {
  tool: string;
  text: string;
}

/** Positions in a command. */
export interface Span {
  from: number;
  to: number;
}

export type CauseKind =
  | 'deny-rule'
  | 'ask-rule'
  | 'allow-rule'
  | 'read-only'
  | 'accepts-edits'
  | 'no-rule'
  | 'outside'
  | 'redirection'
  | 'protected'
  | 'substitution'
  | 'variable'
  | 'group'
  | 'background'
  | 'syntax'
  | 'cd-git'
  | 'cd-write'
  | 'cd-twice'
  | 'options'
  | 'question'
  | 'guard'
  | 'mode'
  | 'unexplained'
  | 'unknown';

export interface Cause {
  kind: CauseKind;
  /** The part of the command, the path or the tool that it is about. */
  subject?: string;
  span?: Span;
  rule?: RuleEntry;
  /** Set where an allow rule would remove this cause. */
  need?: Need;
}

export interface Judgement {
  outcome: 'allow' | 'ask' | 'deny' | 'unknown';
  /** The weightiest first. There is always one. */
  causes: Cause[];
  /** Parts that no rule covers, which the client may or may not take for read-only. */
  doubts: Cause[];
  /** Every rule that matched some part. */
  matched: PlacedRule[];
}

export type FindingKind = 'invalid' | 'never-matches' | 'covered' | 'shadowed' | 'too-wide' | 'secret';

export interface RuleFinding {
  kind: FindingKind;
  entry: RuleEntry;
  message: Localized;
  /** The clean-up takes it out. */
  isRemovable: boolean;
}
