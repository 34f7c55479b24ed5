import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { ALERT_KINDS, type Notice } from '../../core/notice-types';
import type { Language, Localized } from '../../lib/text/localized';
import type { LiveSession } from '../sessions/types';
import type { Quiet } from './quiet';
import type { Sound } from './settings';
import { type AlertPreferences, alertsSection } from './settings';
import type { Alert, Utterance, Voice } from './types';

export interface Overview {
  sessions: LiveSession[];
  /** Open requests, and sessions that wait for something else. */
  waiting: number;
  /** What a badge counts: those, and failures that have not been seen. */
  needed: number;
  unread: number;
  quiet: Quiet;
  muted: boolean;
  language: Language;
}

const session = z.object({ sessionId: z.string() });

export const alertsCalls = {
  'inbox.overview': call(noInput).returns<Overview>(),
  'inbox.history': call(
    z.object({
      query: z.optional(z.string()),
      sessionId: z.optional(z.string()),
      unreadOnly: z.optional(z.boolean()),
      limit: z.int().check(z.positive()),
    }),
  ).returns<Notice[]>(),
  /** Without an id, all of them. */
  'inbox.markRead': call(z.object({ id: z.optional(z.int()) })).returns<void>(),
  'inbox.clearHistory': call(noInput).returns<void>(),
  'inbox.muteSession': call(z.extend(session, { muted: z.boolean() })).returns<void>(),
  'inbox.jump': call(session).returns<void>(),
  /** Do Not Disturb. A time in the past ends it. */
  'inbox.setQuietUntil': call(z.object({ until: z.number() })).returns<void>(),
  'preferences.alerts': call(noInput).returns<{ values: AlertPreferences; problems: Localized[] }>(),
  'preferences.setAlerts': call(z.partial(z.object(alertsSection.shape))).returns<void>(),
  'speech.status': call(noInput).returns<{ voices: Voice[]; problem?: Localized }>(),
  'speech.test': call(z.object({ kind: z.enum(ALERT_KINDS) })).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Pushes {
    alert: { alert: Alert };
    withdraw: { id: number };
    sound: { sound: Sound };
    speak: { utterance: Utterance };
  }
  interface Contracts {
    alerts: typeof alertsCalls;
  }
}
