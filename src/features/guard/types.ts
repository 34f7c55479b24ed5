import type { LostWork } from '../../core/reply';
import type { Localized } from '../../lib/text/localized';

export const LEVELS = ['deny', 'ask', 'off'] as const;
export type Level = (typeof LEVELS)[number];
export type Decision = Exclude<Level, 'off'>;

/** What a rule saw, before levels and exceptions are applied. */
export interface Match {
  rule: string;
  /** The part of the command, or the path that a file tool was given. */
  matched: string;
  /** What an exception is compared with: an absolute path, or a command's words. */
  subject: string;
  /** The path that would be reached. */
  path?: string;
  /** The call may or may not reach the subject, so it is asked about and never denied. */
  isUncertain?: boolean;
  /** It would change files on this machine, which the backups may hold. */
  changesFiles?: boolean;
  lostWork?: LostWork[];
}

export interface Finding extends Match {
  decision: Decision;
  title: Localized;
  /** For Claude: what to do instead. */
  advice: string;
}

export interface Verdict {
  /** Null is "no opinion". */
  decision: Decision | null;
  /** The strictest first. */
  findings: Finding[];
}

export interface Hit {
  id: number;
  at: number;
  rule: string;
  decision: Decision;
  /** The project's root. */
  project: string;
  repository: string;
  sessionId: string;
  /** The tool call's id. */
  call: string;
  matched: string;
  subject: string;
  path: string | null;
}

export interface Replay {
  stopped: number;
  total: number;
  /** The newest few that it would have stopped. */
  examples: string[];
}
