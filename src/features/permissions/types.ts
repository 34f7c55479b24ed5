import type { CauseKind, FindingKind, Judgement, RuleList, RuleScope } from '../../agents/claude/rules/types';
import type { Localized } from '../../lib/text/localized';

export type RequestAnswer = 'allowed' | 'always' | 'denied' | 'unanswered';

export interface ClientVerdict {
  outcome: Judgement['outcome'];
  reason: Localized;
}

export const RANKINGS = ['count', 'time'] as const;
export type RankBy = (typeof RANKINGS)[number];

/** The requests of one kind in one repository. */
export interface Interruption {
  repository: string;
  /** Where a rule for this repository goes. */
  localFile: string;
  family: string;
  kind: CauseKind;
  /** Null where no allow rule can help. */
  tool: string | null;
  title: Localized;
  count: number;
  denied: number;
  waitedMs: number;
  lastAt: number;
  /** The narrowest rules that end it. With none, `remedy` says why and what would. */
  rules: string[];
  remedy?: Localized;
}

export interface Ranking {
  /** Without those that today's rules have ended. */
  interruptions: Interruption[];
}

export interface PastRequest {
  id: number;
  at: number;
  subject: string;
  answer: RequestAnswer | null;
  waitedMs: number | null;
}

/** What some allow rules would have done with the earlier requests. */
export interface Coverage {
  covered: number;
  /** The requests that the person denied and that the rules match, in whole or in part. */
  denied: number;
  deniedExamples: string[];
  /** Why a rule cannot be added, or should not be. */
  problem?: Localized;
  warning?: Localized;
  /** Whether they would end the request at hand, if one was named. */
  meetsNeeds: boolean;
  parsed: { toolName: string; ruleContent?: string }[];
}

export interface RuleChoice {
  width: 'exact' | 'kind';
  rules: string[];
}

export interface ListedRule {
  file: string;
  scope: RuleScope;
  list: RuleList;
  index: number;
  line: number;
  /** Masked. */
  text: string;
  /** Tells whether the file still has this rule at `index`. */
  digest: string;
  lastMatchedAt: number | null;
  finding?: { kind: FindingKind; message: Localized; isRemovable: boolean };
}

export interface ListedFile {
  path: string;
  scope: RuleScope;
  /** Absent for the user's and the administrator's files. */
  project?: string;
  isSkipped: boolean;
}

export interface RuleListing {
  files: ListedFile[];
  rules: ListedRule[];
}

/** In the user's own file a path with one slash would start at the settings folder, not at the project. */
export const forAllProjects = (rule: string): string => rule.replace(/^(Read|Edit)\(\/(?!\/)/, '$1(./');
