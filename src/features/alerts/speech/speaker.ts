import type { Utterance, Voice } from '../types';

export const SPEECH_TIMEOUT_MS = 30_000;

/** A system's speech engine. Both functions reject when there is none. */
export interface Speaker {
  speak(utterance: Utterance): Promise<void>;
  voices(): Promise<Voice[]>;
}
