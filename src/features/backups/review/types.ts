import type { Comparison, Doubt, PlanItem, Scope, Turn } from '../types';

/** A session, or one of its prompts. */
export interface ReviewScope {
  sessionId: string;
  promptId?: string;
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** Of the files that a session certainly changed. */
export interface ChangeTotals extends LineCounts {
  files: number;
}

/** All that happened to one file. */
export interface ReviewFile {
  path: string;
  /** Where it was before, if it was renamed. */
  oldPath?: string;
  action: 'created' | 'modified' | 'deleted' | 'renamed';
  /** `none` for what has no lines to count, and `pending` until they are counted. */
  lines: LineCounts | 'none' | 'pending';
  doubt: Doubt | null;
  /** How many calls changed it. */
  calls: number;
  isSeen: boolean;
  /** Differs whenever the diff does. What the person does to a file names the version that they were looking at. */
  version: string;
}

export interface Review {
  /** What an undo of the same changes takes. */
  undoScope: Scope;
  project: string;
  /** By path, the uncertain ones last. */
  files: ReviewFile[];
  /** The session's prompts that changed something, newest first. */
  turns: Turn[];
}

export interface FileCall {
  callId: number;
  turnId: number;
  toolUseId: string;
  tool: string;
  summary: string;
  at: number;
}

export interface FileReview extends Comparison {
  path: string;
  version: string;
  /** As data URLs, for the sides that are pictures. */
  images: { before?: string; after?: string };
  /** Oldest first. */
  calls: FileCall[];
  /** The file on disk is no longer as the session left it. */
  hasChangedSince: boolean;
}

export function totalsOf(files: Pick<ReviewFile, 'lines' | 'doubt'>[]): ChangeTotals {
  const totals = { files: 0, added: 0, removed: 0 };
  for (const { lines, doubt } of files) {
    if (doubt) continue;
    totals.files++;
    if (typeof lines === 'string') continue;
    totals.added += lines.added;
    totals.removed += lines.removed;
  }
  return totals;
}

/** The items of an undo's preview that take one file back. */
export interface RevertPlan {
  scope: Scope;
  items: PlanItem[];
}

/** A hunk, by the lines that it covers in the earlier version. Counted from 0, without the end. */
export interface HunkRange {
  oldStart: number;
  oldEnd: number;
}

export type FileVersion = Pick<ReviewFile, 'path' | 'version'>;
