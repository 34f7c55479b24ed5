import type { ToolId } from './settings';

/** The tool, not the file, is at fault. */
export const FAILURES = ['missing', 'crashed', 'timeout'] as const;
export type Failure = (typeof FAILURES)[number];

export type FormatOutcome = 'formatted' | 'unchanged' | 'syntax' | 'overtaken' | 'unsuitable' | Failure;

export function isFailure(outcome: FormatOutcome): outcome is Failure {
  return (FAILURES as readonly string[]).includes(outcome);
}

export interface FormatRun {
  at: number;
  file: string;
  /** A tool's name, or the person's own command. */
  tool: string;
  outcome: FormatOutcome;
  message: string;
  durationMs: number;
}

export interface DetectedTool {
  id: ToolId;
  /** The files that show the project uses it. */
  because: string[];
  /** What would run, or null if it is not installed. */
  program: string | null;
}
