import { type ReactElement, useEffect, useState } from 'react';
import { LOCALES, useLanguage } from '../shell/appearance';
import { commonText } from './texts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** The current time, renewed at an interval for as long as the caller is on screen. */
export function useNow(intervalMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

const formats = (locale: string) => ({
  relative: new Intl.RelativeTimeFormat(locale, { style: 'short' }),
  day: new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' }),
  exact: new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'medium' }),
});
const madeFormats = new Map<string, ReturnType<typeof formats>>();

/** "5 min. ago" within half a day, then the date. `exact` always gives the whole date and time. */
export function Time({ at, exact, className }: { at: number; exact?: boolean; className?: string }): ReactElement {
  const language = useLanguage();
  const format = madeFormats.get(language) ?? formats(LOCALES[language]);
  madeFormats.set(language, format);
  const age = useNow(MINUTE_MS) - at;
  const short = (): string => {
    if (age < 0 || age >= 12 * HOUR_MS) return format.day.format(at);
    if (age < MINUTE_MS) return commonText[language].justNow;
    if (age < HOUR_MS) return format.relative.format(-Math.floor(age / MINUTE_MS), 'minute');
    return format.relative.format(-Math.floor(age / HOUR_MS), 'hour');
  };
  return (
    <time dateTime={new Date(at).toISOString()} title={format.exact.format(at)} className={className}>
      {exact ? format.exact.format(at) : short()}
    </time>
  );
}
