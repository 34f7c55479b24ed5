import { writeSync } from 'node:fs';
import { findLocations } from '../store/locations';
import { codeOf } from '../text/problem';
import type { Frame } from './channel/frame';
import { Engine } from './engine';
import { handleFrame } from './pipeline';

export function runOnce(data: string, frame: Frame): Promise<string> {
  const engine = new Engine(findLocations({ ...process.env, HOOKTRAY_HOME: data }), 'once');
  return handleFrame(engine, frame, new AbortController().signal);
}

/** Without `process.stdout`, whose streams take milliseconds to load. */
export function print(text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') break;
    }
  }
}
