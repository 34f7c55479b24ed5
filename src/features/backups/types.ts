import type { Localized } from '../../lib/text/localized';

/** Why a change may not be its call's doing. */
export type Doubt =
  'running' | 'overlap' | 'long' | 'mcp' | 'background' | 'unfinished' | 'early' | 'moved-in' | 'timing' | 'resolution';

export type CallKind = 'edit' | 'command' | 'mcp' | 'background' | 'restore';
export type Action = 'created' | 'modified' | 'deleted';
export type EntryType = 'file' | 'link' | 'folder';

/** One file changed by one call. Its id also names the version from just before the change. */
export interface Change {
  id: number;
  path: string;
  savedAt: number;
  action: Action;
  type: EntryType;
  /** Of the saved version. Null where there is none. */
  size: number | null;
  isRestorable: boolean;
  doubt: Doubt | null;
  isPinned: boolean;
  isUndone: boolean;
  callId: number;
  tool: string;
  /** The command, with secrets masked. Empty for other tools. */
  summary: string;
  toolUseId: string;
  sessionId: string;
  promptId: string;
  project: string;
}

/** The changes of one prompt, or of one restore (whose session is ''). */
export interface Turn {
  id: number;
  sessionId: string;
  promptId: string;
  project: string;
  at: number;
  files: number;
  prompt: string;
}

export interface ChangedFile {
  path: string;
  type: Change['type'];
  savedAt: number;
  versions: number;
  project: string;
}

/** What a diff shows of one version. */
export type Side =
  | { kind: 'text' | 'link'; text: string; mode: number }
  | { kind: 'binary' | 'large'; size: number; mode: number }
  | { kind: 'absent' | 'folder' | 'unsaved' };

export interface Comparison {
  before: Side;
  after: Side;
  /** The project's secret values that stand in either side, for a view to hide. */
  secrets?: string[];
}

export type Scope =
  { kind: 'call'; callId: number } | { kind: 'turn'; turnId: number } | { kind: 'session'; sessionId: string };

export type Obstacle = 'unsaved' | 'damaged' | 'cannot-save' | 'symlink' | 'in-use' | 'not-empty';

export interface PlanItem {
  /** A path has two items when it has both certain and uncertain changes. The uncertain one then undoes both. */
  key: string;
  path: string;
  type: EntryType;
  effect: 'restore' | 'merge' | 'recreate' | 'remove';
  doubt: Doubt | null;
  /** Later edits cannot be kept. Choosing the item replaces them with the saved version. */
  isConflict: boolean;
  obstacle: Obstacle | null;
}

export interface Plan {
  items: PlanItem[];
  project: string;
  hasHeadMoved: boolean;
}

export interface RestoreResult {
  /** The call to undo in order to take this restore back. Null when nothing had to change. */
  callId: number | null;
  restored: string[];
  failed: { path: string; reason: Localized }[];
}

export interface InterruptedRestore {
  callId: number;
  at: number;
  project: string;
  files: number;
}

/** `home` and `too-large` projects have only the files saved that a call names. */
export type CoverageStatus = 'none' | 'saving' | 'ready' | 'home' | 'too-large' | 'off';

export interface Coverage {
  status: CoverageStatus;
  /** While saving: from 0 to 1, or null while files are still being counted. */
  progress: number | null;
  files: number;
  unsavedCount: number;
  /** The first few of each. */
  unsaved: string[];
  skippedFolders: string[];
}

export interface Usage {
  bytes: number;
  versions: number;
  pinned: number;
}

export interface OlderBackup {
  /** `YYYY-MM-DD/NAME.HHMMSS.bak` */
  id: string;
  name: string;
  savedAt: number;
  size: number;
}

export const isChosenByDefault = (item: PlanItem): boolean => !item.doubt && !item.isConflict && !item.obstacle;
