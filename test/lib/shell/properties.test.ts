import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { namesMatching } from '../../../src/lib/shell/listings';
import { markWildcards, STAR, withoutMarks } from '../../../src/lib/shell/marks';
import { readCommand } from '../../../src/lib/shell/read-command';
import { matchesSegments, matchesText } from '../../../src/lib/shell/wildcard';
import { quoteForShell } from '../../../src/lib/text/quote';

const context = { cwd: '/p', home: '/h' };
const joined = (parts, maxLength, separator = '') =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(separator));

test('words expand as they do in bash', () => {
  const PARTS = [
    'a',
    '/b',
    '.c',
    '\\ ',
    '\\$',
    '"x y"',
    "'$A'",
    '""',
    "$'t\\x41'",
    '{1..3}',
    '{p,q}',
    '{p,{q,r}s}',
    '"{u,v}"',

    '${A}',
    '"$A"',
    '${B}',
    '"${B}"',
    '${E}',
    '"$E"',
    '${E:-d}',
    '${B%.*}',
    '${B##*/}',
    '${B#*/}',
    '${A:+z}',
    '${HOME}',
    '$(echo m n)',
    '"$(echo m n)"',
    '`echo k`',
    '$(dirname "$B")',
    '$(basename "$B")',
    '"${L[1]}"',
  ];
  const words = fc.sample(
    fc.tuple(fc.constantFrom('', '', '~/'), joined(PARTS, 4)).map((parts) => parts.join('')),
    400,
  );
  const setUp = 'A="one two"; B=dir/sub/name.tar.gz; E=; L=(i "j k");';
  const script = `${setUp} show() { for w; do printf '<%s>' "$w"; done; echo; }\n${words.map((word) => `show ${word}`).join('\n')}`;
  const printed = execFileSync('bash', ['--norc', '-c', script], {
    env: { HOME: '/h', PATH: process.env.PATH },
    encoding: 'utf8',
  }).split('\n');
  for (const [index, word] of words.entries()) {
    const { args } = readCommand(`${setUp} show ${word}`, context).runs.at(-1);
    expect(args.map((arg) => `<${arg}>`).join(''), word).toBe(printed[index]);
  }
});

test('any quoted text comes back as one argument', () => {
  const text = fc.string({ unit: 'binary' }).filter((value) => !/\r|\0/.test(value));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 4 }), (values) => {
      const { runs, unreadable } = readCommand(`tool ${values.map(quoteForShell).join(' ')}`, context);
      expect([runs.map(({ args }) => args), unreadable]).toEqual([[values.map(withoutMarks)], undefined]);
    }),
  );
});

test('wildcards match as picomatch does', () => {
  const pattern = joined(['a', 'b*', '*a', '?', '[ab]', '[^a]b', '**', 'a*b', '.a'], 4, '/').filter(
    (glob) => !glob.endsWith('**'),
  );
  fc.assert(
    fc.property(pattern, joined(['a', 'b', 'ab', 'ba', 'bb', 'aab', '.a'], 4, '/'), (glob, path) => {
      // `**` and negated sets differ from picomatch's on purpose where a name starts with a dot.
      fc.pre(!path.includes('.') || !/\*\*|\^/.test(glob));
      expect(matchesSegments(markWildcards(glob, STAR).split('/'), path.split('/'))).toBe(picomatch(glob)(path));
    }),
    { numRuns: 2_000 },
  );
});

test('a pattern that makes regular expressions backtrack for ever is answered', () => {
  expect(matchesText(markWildcards(`${'*a'.repeat(400)}b`), 'a'.repeat(4_000))).toBe(false);
  expect(matchesSegments(markWildcards(`${'**/a/'.repeat(150)}b`).split('/'), Array(2_000).fill('a'))).toBe(false);
});

test('the names that a simple regular expression finds are those that it matches', () => {
  const body = joined(['a', 'b', '\\.', '-', '.*'], 3).map((text) => `${text}a`);
  const regex = fc.tuple(fc.constantFrom('', '^'), body, fc.constantFrom('', '(a|b-)'), fc.constantFrom('', '$'));
  fc.assert(
    fc.property(regex, joined(['a', 'b', '.', '-'], 5), (parts, name) => {
      const source = parts.join('');
      expect(namesMatching(source).some((pattern) => matchesText(pattern, name))).toBe(new RegExp(source).test(name));
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

test('an open PowerShell string full of subexpressions is an error, and no hang', () => {
  const { unreadable } = readCommand(`echo "${'$(a) '.repeat(200)}`, { ...context, dialect: 'powershell' });
  expect(unreadable).toMatchObject({ kind: 'syntax' });
});
