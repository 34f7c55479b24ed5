import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCompiled } from '../../src/core/compiled-code';
import { createSandbox } from '../support/sandbox';

test('saved code is never used for a changed file, even of the same length, and a damaged cache does no harm', () => {
  const sandbox = createSandbox();
  const cache = join(sandbox.root, 'engine.cache');
  const answerOf = (file) => {
    const { exports, learn } = loadCompiled(file, cache);
    const answer = exports.answer();
    learn('kind');
    return answer;
  };
  const file = sandbox.write('bundle.cjs', 'exports.answer = () => 1;');
  expect([answerOf(file), answerOf(file)]).toEqual([1, 1]);
  sandbox.write('bundle.cjs', 'exports.answer = () => 2;');
  expect(answerOf(file)).toBe(2);
  for (const length of [0, 10, -20]) {
    sandbox.write(cache, readFileSync(cache).subarray(0, length));
    expect(answerOf(file)).toBe(2);
  }
});
