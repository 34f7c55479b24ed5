import { writeSync } from 'node:fs';
import type { Frame } from '../../core/channel/frame';
import { Engine } from '../../core/engine';
import { handleFrame } from '../../core/pipeline';
import { codeOf } from '../../lib/text/problem';
import { findLocations } from '../../store/locations';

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
