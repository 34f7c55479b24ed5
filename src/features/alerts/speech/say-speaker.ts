import type { ChildProcess } from 'node:child_process';
import say from 'say';
import { outputOf } from '../../../lib/system/program-output';
import { languageOfLocale } from '../../../lib/text/localized';
import { quoteForPowerShell } from '../../../lib/text/quote';
import type { Voice } from '../types';
import { SPEECH_TIMEOUT_MS, type Speaker } from './speaker';

interface SpeakCommand {
  command: string;
  args: string[];
  pipedData: string;
  options: object;
}

/** The parts of a `say` platform that its type declarations leave out. */
interface SayPlatform {
  child: ChildProcess | null;
  buildSpeakCommand(request: { text: string; voice?: string; speed: number }): SpeakCommand;
  speak(text: string, voice: string | undefined, speed: number, done: (error: Error | null) => void): void;
}

const { Say } = say as unknown as { Say: new (platform: string) => SayPlatform };

const POWERSHELL_FLAGS = ['-NoProfile', '-NonInteractive', '-Command'];
const UTF8_INPUT = '(New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8))';
const LIST_WINDOWS_VOICES =
  '[Console]::OutputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; ' +
  '(New-Object Speech.Synthesis.SpeechSynthesizer).GetInstalledVoices() | ' +
  "ForEach-Object { $_.VoiceInfo.Name + ' ' + $_.VoiceInfo.Culture.Name + ' #' }";

/** As shipped, `say` goes through cmd.exe, leaves the voice's name unescaped and reads the text in the OEM code page. */
function mendForWindows(platform: SayPlatform): void {
  const build = platform.buildSpeakCommand.bind(platform);
  platform.buildSpeakCommand = ({ voice, ...request }) => {
    const built = build({ ...request, voice: voice && quoteForPowerShell(voice).slice(1, -1) });
    const script = built.args.join(' ').replace(/\[Console\]::In(?=\.ReadToEnd\(\)\)$)/, UTF8_INPUT);
    return { ...built, args: [...POWERSHELL_FLAGS, script], options: { windowsHide: true } };
  };
}

/** Both systems list a voice as `NAME LOCALE # …`. */
function parseVoices(list: string): Voice[] {
  const rows = [...list.matchAll(/^(.+?)\s+((?:en|zh)[-_]\w+)\s+#/gm)];
  return rows.map(([, id = '', locale = '']) => ({
    id,
    label: `${id} (${locale})`,
    language: languageOfLocale(locale),
  }));
}

export function saySpeaker(system: 'darwin' | 'win32'): Speaker {
  const voices = async (): Promise<Voice[]> =>
    parseVoices(
      await (system === 'darwin'
        ? outputOf('say', ['-v', '?'])
        : outputOf('powershell', [...POWERSHELL_FLAGS, LIST_WINDOWS_VOICES])),
    );

  const chineseVoice = async (): Promise<string | undefined> => {
    const chinese = (await voices()).filter(({ language }) => language === 'zh');
    return (chinese.find(({ label }) => /zh[-_]CN/.test(label)) ?? chinese[0])?.id;
  };

  return {
    voices,
    async speak({ text, language, voice, rate }) {
      const chosen = voice || (language === 'zh' ? await chineseVoice() : undefined);
      const platform = new Say(system);
      if (system === 'win32') mendForWindows(platform);
      await new Promise<void>((resolve, reject) => {
        platform.speak(text, chosen, rate, (error) => (error ? reject(error) : resolve()));
        // Without these listeners a missing program is an uncaught exception.
        const child = platform.child?.on('error', reject);
        child?.stdin?.on('error', reject);
        const timer = setTimeout(() => child?.kill(), SPEECH_TIMEOUT_MS).unref();
        child?.on('close', () => clearTimeout(timer));
      });
    },
  };
}
