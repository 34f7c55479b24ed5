import type { Sound } from '../features/alerts/settings';
import type { Alert, Utterance } from '../features/alerts/types';

/** The part of a call's name before the dot. */
export const TOPICS = [
  'app',
  'connection',
  'inbox',
  'requests',
  'speech',
  'preferences',
  'desktop',
  'hooks',
  'backups',
  'log',
  'guard',
  'projects',
] as const;
export type Topic = (typeof TOPICS)[number];

/** What the engine tells its windows without being asked. */
export type Push =
  | { type: 'changed'; topic: Topic }
  | { type: 'alert'; alert: Alert }
  | { type: 'withdraw'; id: number }
  | { type: 'sound'; sound: Sound }
  | { type: 'speak'; utterance: Utterance };
