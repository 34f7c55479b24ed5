import type { Utterance, Voice } from '../types';

export const SPEECH_TIMEOUT_MS = 30_000;

/** A system's speech engine. Both functions reject when there is none. */
export interface Speaker {
  speak(utterance: Utterance): Promise<void>;
  voices(): Promise<Voice[]>;
}

export async function systemSpeaker(platform: NodeJS.Platform = process.platform): Promise<Speaker> {
  if (platform === 'darwin' || platform === 'win32') return (await import('./say-speaker')).saySpeaker(platform);
  return (await import('./linux-speaker')).linuxSpeaker;
}
