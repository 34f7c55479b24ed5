import { useLayoutEffect, useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { type Language, type Localized, languageOfLocale } from '../../src/lib/text/localized';
import { useQuery } from '../bridge/use-query';

const systemLanguage = languageOfLocale(navigator.language);
const systemDark = matchMedia('(prefers-color-scheme: dark)');

export const useLanguage = create<Language>(() => systemLanguage);

export const LOCALES: Localized = { en: systemLanguage === 'en' ? navigator.language : 'en', zh: 'zh-CN' };

/** The current language's side of a table in a `texts.ts`, or of any localized text from the engine. */
export function useText<T>(text: Localized<T>): T {
  return text[useLanguage()];
}

function watchSystemTheme(listener: () => void): () => void {
  systemDark.addEventListener('change', listener);
  return () => systemDark.removeEventListener('change', listener);
}

/** Keeps the page's language and theme in step with the preferences and the system. */
export function useAppearance(): void {
  const { language = 'system', theme = 'system' } = useQuery('app.appearance').data ?? {};
  const isSystemDark = useSyncExternalStore(watchSystemTheme, () => systemDark.matches);
  useLayoutEffect(() => {
    const chosen = language === 'system' ? systemLanguage : language;
    useLanguage.setState(chosen, true);
    document.documentElement.lang = LOCALES[chosen];
    document.documentElement.dataset.theme = theme === 'system' ? (isSystemDark ? 'dark' : 'light') : theme;
  }, [language, theme, isSystemDark]);
}
