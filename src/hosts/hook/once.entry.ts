// Started by the bash helper as `once.cjs DATA_FOLDER`, with the frame on standard input.
import { join } from 'node:path';
import { loadCompiled } from '../../core/compiled-code';
import type * as Once from './once';

const data = process.argv[2] ?? '';
const { exports, learn } = loadCompiled<typeof Once>(
  join(__dirname, '..', 'once', 'engine.cjs'),
  join(data, 'engine.cache'),
);

exports.answerInput(data).then((kind) => {
  learn(kind);
  // A step that missed its deadline may still be at work.
  process.exit(0);
});
