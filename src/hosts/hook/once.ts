// The engine for one event. It is built into one file, which once.entry.ts loads with V8's compiled code.
import { readSync } from 'node:fs';
import { encodeReply, type Frame, frameReader } from '../../core/channel/frame';
import { print, runOnce } from './run-once';

/** In pieces, so that a payload past the limit is never held whole. */
function readFrame(): Frame | undefined {
  const read = frameReader();
  for (;;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    const size = readSync(0, chunk);
    const frame = read(chunk.subarray(0, size));
    if (frame || size === 0) return frame;
  }
}

/** Answers the frame on standard input. Returns what kind of event it was, since each kind runs other code. */
export async function answerInput(data: string): Promise<string> {
  const frame = readFrame();
  if (!frame) return '';
  print(encodeReply(await runOnce(data, frame)));
  return `${frame.event} ${/"tool_name": ?"(Bash|Edit|Write)"/.exec(frame.payload?.slice(0, 4_000) ?? '')?.[1] ?? ''}`;
}
