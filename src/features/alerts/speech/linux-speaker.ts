import { outputOf } from '../../../lib/system/program-output';
import { codeOf } from '../../../lib/text/problem';
import type { Utterance, Voice } from '../types';
import { SPEECH_TIMEOUT_MS, type Speaker } from './speaker';

// The `say` package is not used here: it pastes the text into Scheme code for Festival.

const WORDS_PER_MINUTE = 175;
/** Plain `cmn` reads its own pinyin as English. */
const DEFAULT_VOICES = { en: 'en-us', zh: 'cmn-latn-pinyin' };

function withEspeak({ text, language, voice, rate }: Utterance): Promise<string> {
  const args = ['-b', '1', '-v', voice || DEFAULT_VOICES[language], '-s', String(Math.round(WORDS_PER_MINUTE * rate))];
  return outputOf('espeak-ng', [...args, '--stdin'], { input: `${text}\n`, timeout: SPEECH_TIMEOUT_MS });
}

function withSpeechDispatcher({ text, language, rate }: Utterance): Promise<string> {
  const speed = String(Math.round(100 * Math.log2(rate)));
  return outputOf('spd-say', ['--wait', '-l', language, '-r', speed, '--', text], { timeout: SPEECH_TIMEOUT_MS });
}

function espeakVoices(table: string): Voice[] {
  const rows = table.matchAll(/^\s*\d+\s+((?:en|cmn|yue)\S*)\s+\S+\s+(\S+)/gm);
  const voices = [...rows].map(
    ([, id = '', name = '']): Voice => ({
      id,
      label: name.replaceAll('_', ' '),
      language: id.startsWith('en') ? 'en' : 'zh',
    }),
  );
  return voices.filter(({ id }, index) => voices.findIndex((other) => other.id === id) === index);
}

const ifMissing =
  <T>(fallback: () => Promise<T>) =>
  (error: unknown): Promise<T> =>
    codeOf(error) === 'ENOENT' ? fallback() : Promise.reject(error);

export const linuxSpeaker: Speaker = {
  async speak(utterance) {
    await withEspeak(utterance).catch(ifMissing(() => withSpeechDispatcher(utterance)));
  },
  voices: () =>
    outputOf('espeak-ng', ['--voices']).then(
      espeakVoices,
      ifMissing(() => outputOf('spd-say', ['--version']).then(() => [])),
    ),
};
