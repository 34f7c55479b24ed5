import { expect, test } from 'vitest';
import { createQueue } from '../../../src/lib/async/queue';

test('work under one key takes turns, also after a failure, and other keys do not wait', async () => {
  const inTurn = createQueue<string>();
  const order = [];
  let fail: (error: Error) => void;
  const first = inTurn(
    'a',
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
  );
  const second = inTurn('a', () => order.push('second'));
  await inTurn('b', () => order.push('other'));
  expect(order).toEqual(['other']);
  fail(new Error('first'));
  await expect(first).rejects.toThrow('first');
  expect([await second, order]).toEqual([2, ['other', 'second']]);
});

test('work that is added after the head has ended still waits for the rest', async () => {
  const inTurn = createQueue();
  const order = [];
  let release: (value?: unknown) => void;
  inTurn(undefined, () => order.push(1));
  inTurn(undefined, () =>
    new Promise((resolve) => {
      release = resolve;
    }).then(() => order.push(2)),
  );
  await new Promise(setImmediate);
  const last = inTurn(undefined, () => order.push(3));
  await new Promise(setImmediate);
  release();
  await last;
  expect(order).toEqual([1, 2, 3]);
});
