import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasHidden, revealHidden, splitHidden } from '../../../src/lib/text/hidden-characters';

test.each([
  '\u202E',
  '\u2066',
  '\u200B',
  '\u00A0',
  '\u001B',
  '\r',
  '\uFEFF',
  '\u{E0041}',
  '\u3164',
  '\uFE01',
  '\uD800',
])('character %# is spelled out', (character) => {
  expect(revealHidden(`a${character}b`)).toMatch(/^a⟨U\+[0-9A-F]{4,5}⟩b$/);
});

test('ordinary text is left alone', () => {
  expect(hasHidden('你好，world\tשלום é ⚠️ 😀\r\nnext\n')).toBe(false);
});

test('splitting loses nothing and leaves nothing hidden', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const runs = splitHidden(text).map((run) =>
        run.hidden ? String.fromCodePoint(Number.parseInt(run.text.slice(2), 16)) : run.text,
      );
      expect(runs.join('')).toBe(text);
      expect(hasHidden(revealHidden(text))).toBe(false);
    }),
  );
});
