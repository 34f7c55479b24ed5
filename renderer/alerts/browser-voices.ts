import { useEffect, useState } from 'react';
import type { Utterance, Voice } from '../../src/features/alerts/types';
import { languageOfLocale } from '../../src/lib/text/localized';

const synthesis: SpeechSynthesis | undefined = window.speechSynthesis;

export function speakInBrowser({ text, language, voice, rate }: Utterance): void {
  if (!synthesis) return;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), {
    lang: language === 'zh' ? 'zh-CN' : 'en-US',
    rate,
  });
  // Only voices of this machine: the browser's others would send the text to a server.
  const local = synthesis.getVoices().filter(({ localService }) => localService);
  utterance.voice =
    local.find(({ name }) => name === voice) ??
    local.find(({ lang }) => lang === utterance.lang) ??
    local.find(({ lang }) => lang.startsWith(language)) ??
    local[0] ??
    null;
  if (utterance.voice || synthesis.getVoices().length === 0) synthesis.speak(utterance);
}

const listVoices = (): Voice[] =>
  (synthesis?.getVoices() ?? [])
    .filter(({ localService, lang }) => localService && /^(en|zh)/.test(lang))
    .map(({ name, lang }) => ({ id: name, label: name, language: languageOfLocale(lang) }));

export function useBrowserVoices(isWanted: boolean): Voice[] {
  const [voices, setVoices] = useState<Voice[]>([]);
  useEffect(() => {
    if (!isWanted) return;
    const update = (): void => setVoices(listVoices());
    update();
    synthesis?.addEventListener('voiceschanged', update);
    return () => synthesis?.removeEventListener('voiceschanged', update);
  }, [isWanted]);
  return voices;
}
