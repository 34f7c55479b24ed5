import type { Language } from './localized';

const UNITS = {
  en: { ms: ' ms', s: ' s', min: ' min', h: ' h' },
  zh: { ms: ' 毫秒', s: ' 秒', min: ' 分', h: ' 小时' },
};

/** At most two units: "850 ms", "42 s", "3 min 5 s", "2 h 10 min". */
export function formatDuration(ms: number, language: Language): string {
  const unit = UNITS[language];
  if (ms < 999.5) return `${Math.round(ms)}${unit.ms}`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}${unit.s}`;
  const minutes = Math.floor(seconds / 60);
  const [large, small, rest] =
    minutes < 60
      ? [`${minutes}${unit.min}`, unit.s, seconds % 60]
      : [`${Math.floor(minutes / 60)}${unit.h}`, unit.min, minutes % 60];
  return rest === 0 ? large : `${large} ${rest}${small}`;
}
