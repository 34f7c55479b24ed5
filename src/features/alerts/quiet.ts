import type { AlertPreferences } from './settings';

/** A Do Not Disturb that lasts until it is switched off. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

export interface Quiet {
  /** Why Hooktray is quiet now, if it is. */
  reason: 'manual' | 'hours' | null;
  /** When that next changes by itself. */
  changesAt: number | null;
}

const MINUTE_MS = 60_000;
const DAY_MINUTES = 1_440;

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** Making one takes far longer than using it. */
const clocks = new Map<string, Intl.DateTimeFormat>();

function minuteOfDay(at: number, timeZone: string): number {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
  clocks.set(timeZone, clock);
  return minutesOf(clock.format(at));
}

export function isTimeZone(timeZone: string): boolean {
  try {
    minuteOfDay(0, timeZone);
    return true;
  } catch {
    return false;
  }
}

/** The system's own zone is read from `Date`, which follows a change of it. */
function minutesUntil(time: string, at: number, timeZone: string | undefined): number {
  const date = new Date(at);
  const now = timeZone ? minuteOfDay(at, timeZone) : date.getHours() * 60 + date.getMinutes();
  return (minutesOf(time) - now + DAY_MINUTES) % DAY_MINUTES || DAY_MINUTES;
}

function nextClockTime(time: string, now: number, timeZone: string | undefined): number {
  const guess = now - (now % MINUTE_MS) + minutesUntil(time, now, timeZone) * MINUTE_MS;
  // The clocks may change on the way there.
  const off = ((minutesUntil(time, guess, timeZone) + DAY_MINUTES / 2) % DAY_MINUTES) - DAY_MINUTES / 2;
  const corrected = guess + off * MINUTE_MS;
  return corrected > now ? corrected : guess;
}

/** `timeZone` is the person's, where that may differ from this machine's. */
export function quietState(
  until: number,
  hours: AlertPreferences['quietHours'],
  now: number,
  timeZone?: string,
): Quiet {
  if (until > now) return { reason: 'manual', changesAt: until === FOREVER ? null : until };
  if (!hours || hours.from === hours.to) return { reason: null, changesAt: null };
  const isInside = minutesUntil(hours.to, now, timeZone) < minutesUntil(hours.from, now, timeZone);
  return {
    reason: isInside ? 'hours' : null,
    changesAt: nextClockTime(isInside ? hours.to : hours.from, now, timeZone),
  };
}
