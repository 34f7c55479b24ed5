// The engine for one event. It is built into one file, which once.entry.ts loads with V8's compiled code.
import { readFileSync } from 'node:fs';
import { encodeReply, frameReader } from './channel/frame';
import { print, runOnce } from './run-once';

/** Answers the frame on standard input. Returns what kind of event it was, since each kind runs other code. */
export async function answerInput(data: string): Promise<string> {
  const frame = frameReader()(readFileSync(0));
  if (!frame) return '';
  print(encodeReply(await runOnce(data, frame)));
  return `${frame.event} ${/"tool_name": ?"(Bash|Edit|Write)"/.exec(frame.payload?.slice(0, 4_000) ?? '')?.[1] ?? ''}`;
}
