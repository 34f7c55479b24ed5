import type { Sound } from '../../src/features/alerts/settings';

type Note = [hertz: number, startSeconds: number, lengthSeconds: number];

const NOTES: Record<Sound, Note[]> = {
  none: [],
  knock: [
    [587, 0, 0.14],
    [587, 0.15, 0.2],
  ],
  chime: [
    [784, 0, 0.35],
    [1175, 0.1, 0.45],
  ],
  rise: [
    [523, 0, 0.15],
    [659, 0.1, 0.15],
    [880, 0.2, 0.25],
  ],
  fall: [
    [440, 0, 0.2],
    [311, 0.17, 0.35],
  ],
  tick: [[1047, 0, 0.07]],
};

const VOLUME = 0.25;
const SILENT = 0.0001;

export function playSound(sound: Sound): void {
  const notes = NOTES[sound];
  if (notes.length === 0) return;
  const audio = new AudioContext();
  for (const [frequency, start, length] of notes) {
    const at = audio.currentTime + 0.03 + start;
    const tone = new OscillatorNode(audio, { frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(SILENT, at).linearRampToValueAtTime(VOLUME, at + 0.008);
    envelope.gain.exponentialRampToValueAtTime(SILENT, at + length * 2);
    tone.connect(envelope).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length * 2);
  }
  // An open context keeps the audio thread running.
  setTimeout(() => audio.close(), 1_500);
}
