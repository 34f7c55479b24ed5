import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from '../../../renderer/review/diff-rows';
import { withoutHunk } from '../../../src/features/backups/review/hunks';
import { diffTexts } from '../../../src/lib/text/line-diff';
import { editsOf, hunksOf, linesOf } from '../../../src/lib/text/line-edits';

/** Two texts that are mostly alike, so that there are several hunks. Repeated lines leave a diff many choices. */
const texts = fc
  .tuple(
    fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', '}', ''), fc.nat(24)), { maxLength: 80, size: 'max' }),
    fc.boolean(),
  )
  .map(([lines, isEnded]) => [
    lines.flatMap(([line, fate]) => (fate === 0 ? [] : `${line}\n`)).join(''),
    lines.flatMap(([line, fate]) => (fate === 1 ? [] : fate === 2 ? 'new\n' : `${line}\n`)).join('') +
      (isEnded ? '' : 'end'),
  ]);
const RUNS = { seed: 13, numRuns: 1000 };

test('reverting a hunk changes nothing outside it, and reverting all in any order gives the earlier text', () => {
  fc.assert(
    fc.property(texts, fc.nat(), ([before, after], choice) => {
      const olds = linesOf(before);
      for (let now = after; now !== before; ) {
        const news = linesOf(now);
        const hunks = hunksOf(olds, news);
        const hunk = hunks[choice % hunks.length];
        const wanted = [
          ...news.slice(0, hunk.newStart),
          ...olds.slice(hunk.oldStart, hunk.oldEnd),
          ...news.slice(hunk.newEnd),
        ].join('');
        expect(wanted).not.toBe(now);
        now = withoutHunk(Buffer.from(before), Buffer.from(now), hunk).toString();
        expect(now).toBe(wanted);
      }
    }),
    RUNS,
  );
});

test('with every gap opened, both layouts hold each line of both texts once, in order', () => {
  fc.assert(
    fc.property(texts, fc.constantFrom('unified', 'split'), ([before, after], layout) => {
      const diff = diffTexts(before, after);
      const rows = rowsOf(diff, layout, new Set([0, ...diff.hunks.map(({ oldEnd }) => oldEnd)]));
      const side = (half, number) =>
        rows
          .map((row) => (row.cell ?? row[half])?.line)
          .filter((line) => line?.[number])
          .map((line) => `${line[number]} ${line.text}`);
      const numbered = (text) => linesOf(text).map((line, at) => `${at + 1} ${line.replace('\n', '')}`);
      expect([side('left', 'oldNumber'), side('right', 'newNumber')]).toEqual([numbered(before), numbered(after)]);
    }),
    RUNS,
  );
});

test('thousands of edited lines are told apart, and thousands of moved ones count as replaced', () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => `${at}\n`);
  expect(
    editsOf(
      lines,
      lines.map((line, at) => (at % 4 === 0 ? `new ${line}` : line)),
    ),
  ).toHaveLength(5_000);
  expect(editsOf(lines, [...lines].reverse())).toEqual([{ oldStart: 0, oldEnd: 20_000, newStart: 0, newEnd: 20_000 }]);
});
