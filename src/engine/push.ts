import type { Alert, Utterance } from '../features/inbox/types';

/** The part of a call's name before the dot. */
export const TOPICS = [
  'app',
  'connection',
  'inbox',
  'requests',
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
  | { type: 'sound'; name: string }
  | { type: 'speak'; utterance: Utterance };
