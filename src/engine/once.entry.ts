// The engine for one event, started by the bash helper as `once.cjs DATA_FOLDER` with the frame on standard input.
import { readFileSync } from 'node:fs';
import { encodeReply, frameReader } from './channel/frame';
import { printAndExit, runOnce } from './run-once';

const frame = frameReader()(readFileSync(0));
const data = process.argv[2];
if (frame && data) runOnce(data, frame).then((reply) => printAndExit(encodeReply(reply)));
