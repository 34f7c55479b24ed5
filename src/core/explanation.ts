import type { Localized } from '../lib/text/localized';

/** Why the agent's own rules make it ask about a call. */
export interface Explanation {
  reason: Localized;
  /** The parts of the command that need the answer. */
  marks: { from: number; to: number }[];
  /** How many earlier requests of this project were of the same kind. */
  askedBefore: number;
  /** The repository whose rules and earlier requests count. */
  project: string;
  /** What allow rules would have to match to end such requests. Empty where none can. */
  needs: { tool: string; text: string }[];
}
