import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords, markStretches } from '../../../renderer/components/changed-words';
import { highlight } from '../../../renderer/components/highlight';
import { diffLines } from '../../../src/lib/text/line-diff';

/** The lines of a diff as they are shown, with marked parts in «». */
function shown(before, after) {
  const lines = diffLines(before, after);
  const changed = changedWords(lines);
  return lines
    .filter(({ kind }) => kind === 'added' || kind === 'removed')
    .map((line) =>
      markStretches(highlight(line.text, 'ts'), changed.get(line) ?? [])
        .map(({ text, className }) => (className === 'changed' ? `«${text}»` : text))
        .join('')
        .replaceAll('»«', ''),
    );
}

test.each([
  ['let name = "old";\n', 'let name = "新的";\n', ['let name = "«old»";', 'let name = "«新的»";']],
  ['no line break here', 'no line end here', ['no line «break» here', 'no line «end» here']],
  ['one thing\n', 'quite another\n', ['one thing', 'quite another']],
  ['total = 1\n', 'total = 2\ntotal = 3\n', ['total = 1', 'total = 2', 'total = 3']],
])('marks the edited words of %j', (before, after, lines) => {
  expect(shown(before, after)).toEqual(lines);
});

test('marking loses no text, splits no character, and leaves the same text unmarked in both lines', () => {
  const words = fc.array(fc.constantFrom('let', ' ', '"', '表', '😀', '😁', '\t', '1', '.'), { maxLength: 6 });
  fc.assert(
    fc.property(words, words, (old, fresh) => {
      const [before, after] = [old, fresh].map((part) => `const quiteLongSharedBeginning = ${part.join('')};`);
      fc.pre(before !== after);
      const lines = shown(before, after);
      expect(lines.map((line) => line.replace(/[«»]/g, ''))).toEqual([before, after]);
      expect(lines.join()).not.toMatch(/\p{Surrogate}/u);
      const [keptBefore, keptAfter] = lines.map((line) => line.replace(/«.*?»/g, ''));
      expect(keptBefore).toBe(keptAfter);
    }),
  );
});
