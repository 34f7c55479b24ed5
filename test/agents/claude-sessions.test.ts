import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asPlainPrompt, draftOn } from '../../src/agents/claude/prompt-box';
import { followTranscript } from '../../src/agents/claude/transcript-facts';
import { withoutControls } from '../../src/features/sessions/reply';
import { transcriptLine } from '../support/board';
import { createSandbox } from '../support/sandbox';

const defined = (facts) => JSON.parse(JSON.stringify(facts));

test('a transcript that is read in any pieces gives the last of each fact', () => {
  const file = createSandbox().write('t.jsonl', '');
  const words = fc.string({ unit: 'grapheme', minLength: 1 });
  const entry = fc.oneof(
    words.map((title) => [transcriptLine.title(title), { generatedTitle: title }]),
    words.map((title) => [transcriptLine.name(title), { givenTitle: title }]),
    fc
      .integer({ min: 1, max: 1e6 })
      .map((n) => [transcriptLine.reply(n, `m${n}`), { model: `m${n}`, contextTokens: n }]),
    fc.constant(['{"subtype":"compact_boundary","compactMetadata":{"postTokens":7}}\n', { contextTokens: 7 }]),
    // An API error, a tool's result that quotes a title, and damage.
    fc.constant([transcriptLine.reply(0, '<synthetic>'), {}]),
    fc.constant(['{"type":"user","result":{"type":"ai-title","aiTitle":"no","usage":{}}}\n', {}]),
    fc.constant(['{"type":"custom-title",\n', {}]),
  );
  fc.assert(
    fc.property(fc.array(entry), fc.integer({ min: 20, max: 400 }), (entries, size) => {
      writeFileSync(file, '');
      const read = followTranscript(file);
      const bytes = Buffer.from(entries.map(([line]) => line).join(''));
      const facts = {};
      for (let at = 0; at < bytes.length; at += size) {
        appendFileSync(file, bytes.subarray(at, at + size));
        Object.assign(facts, defined(read()));
      }
      expect(facts).toEqual(Object.assign({}, ...entries.map(([, each]) => each)));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('of a huge transcript only the two ends are read, and a rewritten one is read anew', () => {
  const file = createSandbox().write('t.jsonl', transcriptLine.title('Early'));
  truncateSync(file, 100e6);
  appendFileSync(file, `\n${transcriptLine.name('Never read')}`);
  truncateSync(file, 200e6);
  appendFileSync(file, `\n${transcriptLine.reply(5)}`);
  const read = followTranscript(file);
  expect(defined(read())).toEqual({ generatedTitle: 'Early', model: 'claude-opus-5-6', contextTokens: 5 });
  expect(read()).toEqual({});
  writeFileSync(file, transcriptLine.title('Again'));
  expect(defined(read())).toEqual({ generatedTitle: 'Again' });
});

const E = '\u001b';
const RULE = `${E}[38;5;244m${'─'.repeat(40)}`;

test.each([
  ['an empty box', [`${E}[39m❯\u00a0${E}[7m `], 2, ''],
  ['a suggestion', [`❯ ${E}[7mT${E}[0;2mry "fix the lint"${E}[0m`], 2, ''],
  ['a draft', ['❯ dra'], 5, 'dra'],
  ['a coloured draft with the cursor at its start', [`❯ ${E}[38;5;2mdraft`], 2, 'draft'],
  ['one letter under the cursor', [`❯ ${E}[7mx`], 2, 'x'],
  ['spaces', ['❯'], 4, ' '],
  ['a draft below an empty line', ['❯ ', '  more'], 2, '\nmore'],
  ['the shell mode', ['! '], 2, undefined],
  ['a box that has lost the keyboard', ['❯ '], 0, undefined],
])('the draft in %s', (_, box, x, draft) => {
  expect(draftOn({ lines: ['❯ earlier', RULE, ...box, RULE, 'footer'], cursor: { x, y: 2 } })).toBe(draft);
});

test("a shell's prompt below the client's last picture is no box", () => {
  expect(draftOn({ lines: [RULE, '❯ ', RULE, '❯ '], cursor: { x: 2, y: 3 } })).toBeUndefined();
});

test('no reply holds a key, or starts with a sign that the client acts on', () => {
  const unit = fc.constantFrom(...'!/#&\\ \n\r\t\u001b\u009b\u0003\u00a0a[201~中');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(asPlainPrompt(withoutControls(text)) ?? '').toMatch(/^(?![!/#&])[\n\t\P{Cc}]*(?<!\\)$/u);
    }),
    { seed: 1, numRuns: 2_000 },
  );
});
