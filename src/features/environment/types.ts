import type { Localized } from '../../lib/text/localized';
import type { SourceId } from './settings';

/** What activation changes. */
export interface Changes {
  /** Folders to go before, and after, the rest of PATH. */
  pathFirst: string[];
  pathLast: string[];
  /** Null unsets a variable. */
  variables: Record<string, string | null>;
}

export interface DetectedSource {
  id: SourceId;
  /** The file or folder that shows the project uses it. */
  because: string;
}

export interface UsedSource extends DetectedSource {
  /** Where the environment is installed. */
  location?: string;
  problem?: Localized;
}

export interface Variable {
  name: string;
  value: string;
}

export interface ActivationRun {
  at: number;
  /** SessionStart's source, or `cd`. */
  cause: string;
  folder: string;
  sources: UsedSource[];
  durationMs: number;
}

export interface ResultingProgram {
  name: string;
  path: string | null;
  /** Null until the feature is on, since asking runs the program. */
  version: string | null;
}

export interface Preview {
  sources: UsedSource[];
  lines: string;
  /** Sources whose lines are still left out, because working them out runs the project's code. */
  notRun: SourceId[];
  programs: ResultingProgram[];
}
