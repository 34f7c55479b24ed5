import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../../src/agents/claude/rules/judge';
import { reasonOf } from '../../../src/agents/claude/rules/reasons';
import { formatRule, parseRule } from '../../../src/agents/claude/rules/syntax';
import { commands, PLACE, ruleSets, rulesOf } from '../../support/permission-cases';
import { ROOT } from '../../support/sandbox';

const fixture = (name) =>
  JSON.parse(
    readFileSync(join(ROOT, 'test/fixtures/permissions', name), 'utf8')
      .replaceAll('{project}', PLACE.root)
      .replaceAll('{home}', PLACE.home),
  );
const judgeLine = (command, permissions) => judge({ name: 'Bash', input: { command } }, rulesOf(permissions), PLACE);

const OBSERVED = {
  'calls of every tool': [fixture('observed.json'), 0.95],
  'unusual commands': [
    fixture('observed-commands.json').flatMap(({ permissions, ...outcomes }) =>
      Object.entries(outcomes).flatMap(([outcome, lines]) =>
        lines.map((command) => ({ permissions, tool: 'Bash', input: { command }, outcome })),
      ),
    ),
    0.8,
  ],
};

test.each(Object.entries(OBSERVED))('no observation of the real client is contradicted: %s', (_, [cases, share]) => {
  const judged = cases.map((it) => ({
    call: JSON.stringify(it.input),
    was: it.outcome,
    said: judge({ name: it.tool, input: it.input }, rulesOf(it.permissions), PLACE).outcome,
  }));
  const known = judged.filter(({ said }) => said !== 'unknown');
  expect(known.filter(({ was, said }) => was !== said)).toEqual([]);
  expect(known.length / cases.length).toBeGreaterThan(share);
});

test.each([
  ['npm test && make 安装 | tail -3', 'make 安装', 'No rule allows “make 安装”.'],
  ['CI=1 timeout 5 make', 'make', 'No rule allows “make”.'],
  ['npm run $(date)', '$(date)', '“$(date)” is expanded only when it runs, so no wildcard covers it.'],
  ['npm test > out.txt', '> out.txt', 'Redirecting to “out.txt” needs an Edit rule.'],
  ['cd src && git status', 'cd src', 'cd and git in one line are always asked about.'],
  ['echo x > .git/config', '> .git/config', '“.git/config” is a path that Claude Code protects.'],
  ['cat ~/notes/n.txt', '~/notes/n.txt', '“~/notes/n.txt” is outside the working folders.'],
  ['ls; npm install x', 'npm install x', 'The ask rule Bash(npm install *) (/project.json:7) matches.'],
])('%s is explained by its part', (command, part, reason) => {
  const { outcome, causes } = judgeLine(command, { allow: ['Bash(npm *)'], ask: ['Bash(npm install *)'] });
  const { from, to } = causes[0].span;
  expect([outcome, command.slice(from, to), reasonOf(causes[0]).en]).toEqual(['ask', part, reason]);
});

test('Windows paths are matched in the form that rules have', () => {
  const place = {
    root: 'C:\\work\\app',
    cwd: 'C:\\work\\app',
    home: 'C:\\Users\\me',
    configFolder: 'C:\\Users\\me\\.claude',
  };
  const outcome = (file_path) =>
    judge({ name: 'Edit', input: { file_path } }, rulesOf({ allow: ['Edit(/src/**)', 'Edit(//d/data/**)'] }), place)
      .outcome;
  expect(['C:\\work\\app\\src\\a.ts', 'D:\\data\\x', 'C:\\work\\app\\b.ts'].map(outcome)).toEqual([
    'allow',
    'allow',
    'ask',
  ]);
});

test('any text gets a judgement whose marks lie in it, under any rules', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'ab *$(){}[]"\'`\\<>|&;#~/.\n中'), maxLength: 30 });
  const rule = fc.tuple(fc.constantFrom('Bash', 'Read', 'Edit'), noise).map(([tool, text]) => `${tool}(${text})`);
  fc.assert(
    fc.property(
      fc.oneof(
        noise,
        noise.map((it) => `cat ${it}`),
      ),
      fc.array(rule),
      fc.array(rule),
      (command, allow, deny) => {
        const { causes } = judgeLine(command, { allow, deny });
        expect(causes.length).toBeGreaterThan(0);
        for (const { span } of causes) expect(span?.to ?? 0).toBeLessThanOrEqual(command.length);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
  expect(judgeLine(`echo ${'$('.repeat(4000)}`, {}).outcome).not.toBe('allow');
  expect(judgeLine(`echo ${'a '.repeat(1e6)}`, {}).outcome).toBe('unknown');
});

test('an allow rule never lifts a denial, and a written rule reads back the same', () => {
  fc.assert(
    fc.property(commands, ruleSets, (command, rules) => {
      if (judgeLine(command, { ...rules, allow: [] }).outcome === 'deny')
        expect(judgeLine(command, rules).outcome).toBe('deny');
      const rule = { tool: 'Bash', content: command };
      expect(parseRule(formatRule(rule), 'allow').rule).toEqual(rule);
    }),
    { seed: 2, numRuns: 300 },
  );
});
