export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** One value per language. The type checker, not a run-time lookup, finds a missing translation. */
export type Localized<T = string> = Record<Language, T>;

export function localized<T>(en: T, zh: NoInfer<T>): Localized<T> {
  return { en, zh };
}

/** For text that is the same in every language, such as a path or Claude's own words. */
export function verbatim(text: string): Localized {
  return { en: text, zh: text };
}

export function languageOfLocale(locale: string): Language {
  return locale.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}
