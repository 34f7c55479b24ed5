import { expect, test } from 'vitest';
import { MASK, maskedStart, maskSecrets } from '../../../src/lib/text/secrets';

const lines = (count, line = '  plain words') => `${line}\n`.repeat(count);

test.each([5_000, 5_001, 5_002, 200_000])('a block of %i lines is masked to its end', (count) => {
  const text = `token: |\n${lines(count)}next: 1`;
  expect(maskSecrets(text)).toBe(`token: |\n  ${MASK}\nnext: 1`);
  expect(maskedStart(text, 1_000)).not.toContain('plain');
});

test.each([
  ['many blank lines', `token: |\n  §\n${'\n'.repeat(50)}  §\nnext: 1`],
  ['a blank first line', 'token: |\n\n  §\nnext: 1'],
  ['CRLF', 'token: >-\r\n  §\r\n\r\n  §\r\nnext: 1'],
  ['a deep indentation', `token: |\n${' '.repeat(60)}§\nnext: 1`],
  ['a stated indentation', 'token: |2\n      §\n  §\nnext: 1'],
  ['a tag, a comment and a quoted key', '"token": !!binary | # old\n  §\nnext: 1'],
  ['a key in a list', '- token: |\n    §\n  next: 1'],
  ['a certificate first', 'secret: |\n  -----BEGIN CERTIFICATE-----\n  §\nnext: 1'],
  ['any name in a Secret', 'kind: Secret\nstringData:\n  app.ini: |\n    §\n  b: §\nnext: 1'],
  ['6,000 values in a Secret', `kind: Secret\ndata:\n${lines(6_000, '  a: §')}next: 1`],
])('nothing is left with %s, and the next key stays', (_, sample) => {
  const masked = maskSecrets(sample.replaceAll('§', 'swordfish'));
  expect(masked.includes('swordfish')).toBe(false);
  expect(masked).toMatch(/\n *next: 1$/);
});

test('an empty block takes nothing with it', () => {
  expect(maskSecrets('token: |\nnext: 1')).toBe('token: |\nnext: 1');
});
