import { expect, onTestFinished, test, vi } from 'vitest';
import { TimeSlice } from '../../../src/lib/async/time-slice';

test('a slice is used up as time passes, and a pause lets other work run and starts the next', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const slice = new TimeSlice();
  expect(slice.isUsedUp).toBe(false);
  vi.advanceTimersByTime(100);
  expect(slice.isUsedUp).toBe(true);
  const other = vi.fn();
  setImmediate(other);
  await slice.pause();
  expect([other.mock.calls.length, slice.isUsedUp]).toEqual([1, false]);
});
