import type { AlertPreferences } from './settings';

/** A Do Not Disturb that lasts until it is switched off. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

export interface Quiet {
  /** Why Hooktray is quiet now, if it is. */
  reason: 'manual' | 'hours' | null;
  /** When that next changes by itself. */
  changesAt: number | null;
}

function nextClockTime(time: string, now: number): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  const date = new Date(now);
  if (date.setHours(hours, minutes, 0, 0) > now) return date.getTime();
  date.setDate(date.getDate() + 1);
  return date.setHours(hours, minutes, 0, 0);
}

export function quietState(until: number, hours: AlertPreferences['quietHours'], now: number): Quiet {
  if (until > now) return { reason: 'manual', changesAt: until === FOREVER ? null : until };
  if (!hours || hours.from === hours.to) return { reason: null, changesAt: null };
  const [starts, ends] = [nextClockTime(hours.from, now), nextClockTime(hours.to, now)];
  return ends < starts ? { reason: 'hours', changesAt: ends } : { reason: null, changesAt: starts };
}
