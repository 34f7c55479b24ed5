import type { AlertKind } from '../../../core/notice-types';
import type { Language } from '../../../lib/text/localized';
import type { AlertPreferences } from '../settings';
import type { Utterance } from '../types';
import { DEFAULT_PHRASES } from '../wording';

const MAX_SEPARATE_PHRASES = 2;
const MAX_NAMES = 3;

export interface Announcement {
  /** The notice it is about. */
  id: number;
  kind: AlertKind;
  project: string;
  /** The session's name, where that is not simply the project's. */
  session?: string;
  durationMs?: number;
}

/** Speech engines read `[[…]]` as commands and `<…>` as markup, and a leading dash as an option. */
function speakable(text: string): string {
  return text.replace(/[\p{C}[\]<>›_\s]+/gu, ' ').replace(/^[-\s]+|\s+$/g, '');
}

function spokenDuration(ms: number, language: Language): string {
  const [value, unit] = ms < 90_000 ? [ms / 1000, 'second'] : [ms / 60_000, 'minute'];
  return Math.round(value).toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });
}

function phraseFor(
  { kind, project, session = project, durationMs = 0 }: Announcement,
  preferences: AlertPreferences,
  language: Language,
): string {
  const template = preferences[kind].phrase[language].trim() || DEFAULT_PHRASES[language][kind];
  const values = { session, project, duration: spokenDuration(durationMs, language) };
  return template.replace(/\{(session|project|duration)\}/g, (_, name: keyof typeof values) => values[name]);
}

function summaryOf(announcements: Announcement[], language: Language): string {
  const sessions = [...new Set(announcements.map(({ project, session = project }) => session))];
  // Too many sessions go by their projects, and too many of those by their number.
  const names = sessions.length > MAX_NAMES ? [...new Set(announcements.map(({ project }) => project))] : sessions;
  const named = names.length > MAX_NAMES ? undefined : new Intl.ListFormat(language).format(names);
  const waiting = announcements.filter(({ kind }) => kind === 'permission' || kind === 'question').length;
  const count = announcements.length;
  if (language === 'zh') {
    return `${named ?? `${names.length} 个项目`}有 ${count} 条新消息${waiting > 0 ? `，其中 ${waiting} 条在等你回答` : ''}`;
  }
  return `${count} updates from ${named ?? `${names.length} projects`}${waiting > 0 ? `, ${waiting} waiting for your answer` : ''}`;
}

/** One utterance for all that has piled up: each different phrase once, or a summary when there are many. */
export function utteranceFor(
  announcements: Announcement[],
  preferences: AlertPreferences,
  language: Language,
): Utterance {
  const phrases = [...new Set(announcements.map((announcement) => phraseFor(announcement, preferences, language)))];
  const text = speakable(
    phrases.length > MAX_SEPARATE_PHRASES ? summaryOf(announcements, language) : phrases.join('. '),
  );
  // An English voice cannot say a Chinese project name.
  const spoken = /\p{Script=Han}/u.test(text) ? 'zh' : language;
  return { text, language: spoken, voice: preferences.voice[spoken], rate: preferences.rate };
}
