import type { AlertKind } from '../../core/notice-types';
import type { Language } from '../../lib/text/localized';

/** A native or browser notification. */
export interface Alert {
  id: number;
  kind: AlertKind;
  title: string;
  body: string;
  sessionId: string;
  promptId?: string;
  /** A reply to it would be typed into the session's terminal. */
  canReply: boolean;
}

export interface Utterance {
  text: string;
  language: Language;
  /** Empty for the language's default. */
  voice: string;
  rate: number;
}

export interface Voice {
  id: string;
  label: string;
  language: Language;
}
