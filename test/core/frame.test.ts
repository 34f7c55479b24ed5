import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, frameReader } from '../../src/core/channel/frame';

const field = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('\0'));

test('a frame reads the same however the bytes are cut, and only when it is complete', () => {
  const frames = fc.record({
    event: field,
    deliveryId: field,
    env: fc.dictionary(fc.constantFrom('PATH', 'TMUX'), field),
    payload: fc.oneof(field, fc.constant('')),
  });
  fc.assert(
    fc.property(frames, fc.integer({ min: 1, max: 40 }), (frame, size) => {
      const bytes = Buffer.from(encodeFrame(frame));
      const read = frameReader();
      const results = [];
      for (let start = 0; start < bytes.length; start += size) results.push(read(bytes.subarray(start, start + size)));
      expect(results.pop()).toEqual(frame);
      expect(results.filter(Boolean)).toEqual([]);
    }),
  );
});

test('a payload past the limit is dropped, and the event is still known', () => {
  const frameOf = (payload) => Buffer.from(encodeFrame({ event: 'PreToolUse', deliveryId: '1', env: {}, payload }));
  expect(frameReader(100)(frameOf('x'.repeat(100))).payload).toHaveLength(100);
  expect(frameReader(100)(frameOf('x'.repeat(101)))).toMatchObject({ event: 'PreToolUse', payload: null });
});
