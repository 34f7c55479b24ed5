import type { Frame } from '../../core/channel/frame';
import { Engine } from '../../core/engine';
import { handleFrame, replyToFailure } from '../../core/pipeline';
import type { Locations } from '../../store/locations';
import '../../app';

/** The hook has its reply by then, so nobody waits for the work that follows an event. */
const PATIENCE_MS = 60_000;

/** Where no engine can stay, this process is the engine for its one event. */
export async function answerAlone(
  locations: Locations,
  frame: Frame,
  print: (reply: string) => Promise<unknown>,
): Promise<void> {
  const engine = new Engine(locations, 'background');
  await print(await handleFrame(engine, frame, new AbortController().signal));
  await engine.close(PATIENCE_MS);
}

export const replyToSilence = (frame: Frame): string => replyToFailure(frame, new Error('its engine did not answer'));
