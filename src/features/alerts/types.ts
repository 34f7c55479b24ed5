import type { Language, Localized } from '../../lib/text/localized';

export const VIEWS = ['inbox', 'hooks', 'backups', 'log', 'guard', 'projects', 'settings'] as const;
export type View = (typeof VIEWS)[number];

/** A place in the window. */
export interface ViewLink {
  view: View;
  params?: Record<string, string>;
}

/** The kinds of event that can notify, speak and play a sound. */
export const ALERT_KINDS = ['permission', 'question', 'finished', 'failed', 'idle'] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

export type NoticeKind = AlertKind | 'blocked' | 'offer' | 'problem' | 'info';

export interface NewNotice {
  /** Names the cause. A second notice with the same key is dropped. */
  key: string;
  kind: NoticeKind;
  title: Localized;
  /** Secrets are masked before it is stored. */
  body?: string;
  /** A project root. */
  project?: string;
  sessionId?: string;
  link?: ViewLink;
}

/** How a request ended. */
export type Outcome = 'allowed' | 'always' | 'denied' | 'answered' | 'terminal';

export interface Notice {
  id: number;
  at: number;
  kind: NoticeKind;
  title: Localized;
  body: string;
  project: string | null;
  sessionId: string | null;
  link: ViewLink | null;
  outcome: Outcome | null;
  unread: boolean;
}

/** Why Hooktray itself stopped a call. */
export interface StopReason {
  /** The step that raised it. */
  source: string;
  ruleId?: string;
  title: Localized;
  /** The part of the command, or the path, that it is about. */
  matched?: string;
  /** Where to review or change the rule. */
  link?: ViewLink;
}

/** `terminal` covers every way in which a request is left to the client. */
export type Answerer = 'popup' | 'hotkey' | 'terminal';

/** A native or browser notification. */
export interface Alert {
  id: number;
  kind: AlertKind;
  title: string;
  body: string;
  sessionId: string;
}

export interface Utterance {
  text: string;
  language: Language;
  /** Empty for the language's default. */
  voice: string;
  rate: number;
}

export type SessionStatus = 'ready' | 'working' | 'waiting' | 'done' | 'failed';

export interface LiveSession {
  id: string;
  project: string;
  branch: string | null;
  firstPrompt: string;
  status: SessionStatus;
  changedAt: number;
  startedAt: number;
  muted: boolean;
  canJump: boolean;
}

export interface Voice {
  id: string;
  label: string;
  language: Language;
}
