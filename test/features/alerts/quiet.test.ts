import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FOREVER, quietState } from '../../../src/features/alerts/quiet';

const clock = (minutes) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
const minuteOfDay = fc.integer({ min: 0, max: 1439 });

test('quiet hours hold from their start up to their end, across midnight too', () => {
  fc.assert(
    fc.property(minuteOfDay, minuteOfDay, minuteOfDay, (from, to, minute) => {
      const now = new Date(2027, 0, 15, 0, minute).getTime();
      const isInside = from <= to ? minute >= from && minute < to : minute >= from || minute < to;
      const { reason, changesAt } = quietState(0, { from: clock(from), to: clock(to) }, now);
      expect(reason).toBe(isInside ? 'hours' : null);
      if (from !== to) expect((changesAt - now) / 60_000).toBe(((isInside ? to : from) - minute + 1440) % 1440);
    }),
  );
});

test('Do Not Disturb ends by itself unless it is open-ended', () => {
  expect(quietState(2_000, null, 1_000)).toEqual({ reason: 'manual', changesAt: 2_000 });
  expect(quietState(2_000, null, 2_000).reason).toBeNull();
  expect(quietState(FOREVER, null, 1_000)).toEqual({ reason: 'manual', changesAt: null });
});

test("quiet hours go by the person's zone, also over the night when its clocks change", () => {
  const hours = { from: '22:00', to: '08:00' };
  const now = Date.parse('2027-03-27T22:30Z');
  expect(quietState(0, hours, now, 'Europe/Berlin')).toEqual({
    reason: 'hours',
    changesAt: Date.parse('2027-03-28T06:00Z'),
  });
  expect(quietState(0, hours, now, 'America/Los_Angeles')).toEqual({
    reason: null,
    changesAt: Date.parse('2027-03-28T05:00Z'),
  });
});
