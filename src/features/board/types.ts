import type { Notice } from '../../core/notice-types';
import type { SessionCall } from '../log/types';
import type { Session } from '../sessions/types';

/** A call that is under way. */
export interface Doing {
  tool: string;
  /** Its command, path or address, masked. */
  subject: string;
}

export interface BoardRow extends Session {
  doing: Doing | null;
  /** What it waits for. Unless a popup holds that, only the terminal can answer. */
  request: { summary: string; isInPopup: boolean; count: number } | null;
  /** The start of the reply or the error that its turn ended with. */
  lastMessage: string;
  /** The question that this reply ends on. */
  question: string | null;
  /** Of `backgroundCommands`, those that the log knows. */
  backgroundLines: string[];
  /** The other live sessions that have changed some of the same files, and the first of those files. */
  shared: { names: string[]; files: string[] } | null;
}

export interface SessionChanges {
  id: string;
  files: number;
  added: number;
  removed: number;
}

export interface Absence {
  /** Null if the board has never been looked at. */
  since: number | null;
  groups: { status: 'done' | 'failed' | 'waiting'; count: number; first: Pick<Session, 'id' | 'name'> }[];
}

export interface Board {
  rows: BoardRow[];
  absence: Absence | null;
  /** Unread errors and offers of Hooktray's own, which belong to no row. */
  unreadNotes: number;
}

export type TimelineItem = { key: string; at: number } & (
  | { type: 'prompt'; promptId: string; text: string }
  /** The client told the model that something in the background has ended. */
  | { type: 'task'; promptId: string; text: string }
  /** With the requests and the guard's stops that were about it. */
  | { type: 'call'; call: SessionCall; notices: Notice[] }
  | { type: 'notice'; notice: Notice }
);

export interface Timeline {
  row: BoardRow;
  /** Oldest first. */
  items: TimelineItem[];
  hasEarlier: boolean;
}
