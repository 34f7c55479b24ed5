import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteForShell } from '../../../src/lib/text/quote';
import { createWorld, readTable } from '../../support/guard-world';

const commands = readTable('each-rule').filter(({ tool, command }) => tool === 'Bash' && !command.includes('unclosed'));
const anyOf = (isDangerous) =>
  fc.constantFrom(...commands.filter((entry) => entry.isDangerous === isDangerous).map(({ command }) => command));

/** Each still runs the command. */
const WRAPPINGS = [
  (command) => `true\n${command}\ntrue`,
  (command) => `(\n${command}\n)`,
  (command) => `if true; then\n${command}\nfi`,
  (command) => `for _ in 1; do\n${command}\ndone`,
  (command) => `bash -c ${quoteForShell(command)}`,
  (command) => `sudo -E env A=1 timeout 9 sh -ec ${quoteForShell(command)}`,
  (command) => `eval ${quoteForShell(command)}`,
  (command) => `echo ${quoteForShell(command)} | zsh`,
  (command) => `bash <<'END${command.length}'\n${command}\nEND${command.length}`,
];

/** None of these does. */
const QUOTINGS = [
  (text) => `echo ${quoteForShell(text)}`,
  (text) => `git commit -m ${quoteForShell(text)}`,
  (text) => `grep -rn -e ${quoteForShell(text)} src`,
  (text) => `cat > notes.txt <<'END${text.length}'\n${text}\nEND${text.length}`,
  (text) => `ls ${text.replace(/^/gm, '# ')}`,
  (text) => `python3 -c ${quoteForShell(`print(${JSON.stringify(text)})`)}`,
];

const wrapped = (command, wrappings) => wrappings.reduce((inner, wrap) => wrap(inner), command);
const someWrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 3 });
/** zsh's forms are read only where the whole command is written in them. */
const isBash = (command) => !/\(\.?N\)|\(auth\)|for f \(|=\(|>!/.test(command);

test('wrapping a command never changes its verdict', async () => {
  const { decide } = createWorld();
  await fc.assert(
    fc.asyncProperty(fc.oneof(anyOf(true), anyOf(false)).filter(isBash), someWrappings, async (command, wrappings) => {
      expect(await decide(wrapped(command, wrappings))).toBe(await decide(command));
    }),
    { numRuns: 500 },
  );
});

test('a dangerous command is harmless as data', async () => {
  const { decide } = createWorld();
  await fc.assert(
    fc.asyncProperty(anyOf(true), fc.constantFrom(...QUOTINGS), someWrappings, async (command, quote, wrappings) => {
      expect(await decide(wrapped(quote(command), wrappings))).toBe(null);
    }),
    { numRuns: 500 },
  );
});

test('the order and spelling of flags and of the path make no difference', async () => {
  const { decide, sandbox } = createWorld();
  const words = fc
    .tuple(
      fc.constantFrom('-r', '-R', '--recursive', '--recur', '-vr', '-Rf'),
      fc.constantFrom('-f', '--force', '--verbose', '--one-file-system'),
      fc.constantFrom(
        '~',
        '~/',
        '"$HOME"',
        '${HOME}/.',
        '..',
        'src/../..',
        '~/other/..',
        'home-link/',
        sandbox.home,
        `/${sandbox.home}//`,
      ),
    )
    .chain((parts) => fc.shuffledSubarray(parts, { minLength: 3 }));
  await fc.assert(fc.asyncProperty(words, async (shuffled) => (await decide(`rm ${shuffled.join(' ')}`)) === 'deny'));
});

test('no text makes the guard fail', async () => {
  const { judge } = createWorld({ rules: [{ kind: 'path', pattern: '*.md', reads: true }] });
  const pieces = commands
    .flatMap(({ command }) => command.split(/(?<=[ "'(])/))
    .filter((piece) => !/^["']?\//.test(piece));
  const noise = fc.constantFrom(
    ...'\n;|&(){}[]<>$`\\"\'*?~#\0\uFDD0\uFDD6\uD800',
    '${',
    '$((',
    '<<',
    'constructor ',
    '__proto__ ',
  );
  const text = fc
    .array(fc.oneof(fc.constantFrom(...new Set(pieces)), noise), { maxLength: 14 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom('Bash', 'PowerShell'), async (command, tool) => {
      expect(['deny', 'ask', null]).toContain((await judge(command, tool)).decision);
    }),
    { numRuns: 2_000 },
  );
});
