import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '../../../src/lib/text/line-diff';

const lines = fc.array(fc.constantFrom('a', 'b', '', '+c', '-d', '\\e'), { maxLength: 30 });
const textOf = (list) => list.map((line) => `${line}\n`).join('');

test('the lines shown carry their true numbers, and the rest is the same on both sides', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const diff = diffLines(textOf(before), textOf(after));
      for (const { text, oldNumber, newNumber } of diff) {
        if (oldNumber) expect(before[oldNumber - 1]).toBe(text);
        if (newNumber) expect(after[newNumber - 1]).toBe(text);
      }
      const without = (list, kind, number) =>
        list.filter((_, at) => !diff.some((line) => line.kind === kind && line[number] === at + 1));
      expect(without(before, 'removed', 'oldNumber')).toEqual(without(after, 'added', 'newNumber'));
    }),
  );
});

test('a carriage return shows only where the line endings change', () => {
  expect(diffLines('a\r\n', 'b\r\n').map(({ text }) => text)).toEqual(['a', 'b']);
  expect(diffLines('a\r\n', 'a\n').map(({ text }) => text)).toEqual(['a\r', 'a']);
});
