import { truncate } from '../../lib/text/excerpt';
import type { Localized } from '../../lib/text/localized';
import type { ToolId } from './settings';

/** The tool, not the file, is at fault. */
const FAILURES = ['missing', 'crashed', 'timeout'] as const;
export type Failure = (typeof FAILURES)[number];

export type FormatOutcome = 'formatted' | 'unchanged' | 'syntax' | 'overtaken' | 'unsuitable' | Failure;

export function isFailure(outcome: FormatOutcome): outcome is Failure {
  return (FAILURES as readonly string[]).includes(outcome);
}

const FAILURE_TITLES: Record<Failure, (tool: string) => Localized> = {
  missing: (tool) => ({
    en: `${tool} is not installed, so files are left as they are.`,
    zh: `${tool} 未安装，文件将保持原样。`,
  }),
  crashed: (tool) => ({
    en: `${tool} failed, so the file was left as it is.`,
    zh: `${tool} 运行失败，文件已保持原样。`,
  }),
  timeout: (tool) => ({
    en: `${tool} did not finish in time and was stopped.`,
    zh: `${tool} 未能按时完成，已被终止。`,
  }),
};

export function failureTitle(tool: string, failure: Failure): Localized {
  return FAILURE_TITLES[failure](truncate(tool, 60));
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
