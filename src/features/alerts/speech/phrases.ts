import type { AlertKind } from '../../../core/notice-types';
import type { Language } from '../../../lib/text/localized';
import type { AlertPreferences } from '../settings';
import type { Utterance } from '../types';
import { DEFAULT_PHRASES } from '../wording';

const MAX_SEPARATE_PHRASES = 2;
const MAX_NAMED_PROJECTS = 3;

export interface Announcement {
  /** The notice it is about. */
  id: number;
  kind: AlertKind;
  project: string;
  durationMs?: number;
}

/** Speech engines read `[[…]]` as commands and `<…>` as markup, and a leading dash as an option. */
function speakable(text: string): string {
  return text.replace(/[\p{C}[\]<>_\s]+/gu, ' ').replace(/^[-\s]+|\s+$/g, '');
}

function spokenDuration(ms: number, language: Language): string {
  const [value, unit] = ms < 90_000 ? [ms / 1000, 'second'] : [ms / 60_000, 'minute'];
  return Math.round(value).toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });
}

function phraseFor(
  { kind, project, durationMs = 0 }: Announcement,
  preferences: AlertPreferences,
  language: Language,
): string {
  const template = preferences[kind].phrase[language].trim() || DEFAULT_PHRASES[language][kind];
  return template.replace(/\{(project|duration)\}/g, (_, name) =>
    name === 'project' ? project : spokenDuration(durationMs, language),
  );
}

function summaryOf(announcements: Announcement[], language: Language): string {
  const projects = [...new Set(announcements.map(({ project }) => project))];
  const named = projects.length > MAX_NAMED_PROJECTS ? undefined : new Intl.ListFormat(language).format(projects);
  const waiting = announcements.filter(({ kind }) => kind === 'permission' || kind === 'question').length;
  const count = announcements.length;
  if (language === 'zh') {
    return `${named ?? `${projects.length} 个项目`}有 ${count} 条新消息${waiting > 0 ? `，其中 ${waiting} 条在等你回答` : ''}`;
  }
  return `${count} updates from ${named ?? `${projects.length} projects`}${waiting > 0 ? `, ${waiting} waiting for your answer` : ''}`;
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
