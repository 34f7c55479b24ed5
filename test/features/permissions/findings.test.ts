import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactRule, ruleForAll, wildcardRule } from '../../../src/agents/claude/rules/families';
import { findingsIn } from '../../../src/agents/claude/rules/findings';
import { judge } from '../../../src/agents/claude/rules/judge';
import { readRuleText } from '../../../src/agents/claude/rules/rule-text';
import { commands, PLACE, ruleFile, ruleSets, rulesOf } from '../../support/permission-cases';

const kindOfLast = (allow, more = {}) =>
  findingsIn([ruleFile({ allow, ...more })], PLACE).find(
    ({ entry }) => entry.list === 'allow' && entry.index === allow.length - 1,
  )?.kind;

const ALONE = {
  invalid: [
    5,
    null,
    { a: 1 },
    ['Bash'],
    '',
    'Bash(npm test',
    'bash(ls)',
    'Bash()',
    '*',
    'mcp__*',
    'mcp__a__b(x)',
    'WebFetch(https://a.test)',
    'Bash(ls \\)',
    ' Bash(ls)',
  ],
  'never-matches': [
    'Bash(do npm test)',
    'Bash(done)',
    'Bash(for f in *.ts)',
    'Bash(for i in 1 2)',
    'Bash(then echo x)',
    'Bash(EOF)',
    "Bash(cat << 'EOF')",
    "Bash(git commit -m \"$\\(cat <<'EOF')",
    'Bash(make:* all)',
    'Bash(cd * && npm *)',
    'Write(/src/**)',
    'Read(C:\\Users\\me\\**)',
    'Read(/home/dev/notes/**)',
    'BASH(ls)',
  ],
  'too-wide': [
    'Bash',
    'Bash(*)',
    'Bash(python *)',
    'Bash(python3:*)',
    'Bash(node -e *)',
    'Bash(bash *)',
    'Bash(npx *)',
    'Bash(sudo apt *)',
    'Bash(xargs *)',
    'Bash(uv run python *)',
    'Bash(.venv/bin/python -c *)',
    'Bash(* --version)',
    'Bash(TOKEN=* make)',
    'Bash(rm -rf *)',
    'Edit',
    'Read(//**)',
    'Edit(~/**)',
  ],
  secret: [
    `Bash(curl -H "Authorization: Bearer ${'a1B2c3D4'.repeat(4)}" https://a.test)`,
    'Bash(PGPASSWORD=hunter2-Xq91 psql:*)',
  ],
  none: [
    'Bash(npm run test:*)',
    'Bash(npm run test:* --watch)',
    'Bash(python -m pytest *)',
    'Bash(npx tsc *)',
    'Bash(echo "\\(a\\)")',
    'Bash(docker ps)',
    'Bash(dir C:\\\\work)',
    'Bash(npm test && make)',
    "Bash(git commit -m ':*)",
    'Bash(./do-it.sh *)',
    'Bash(echo 你好)',
    'Read(//c/Users/me/notes/**)',
    'Edit(/src/**)',
    'WebSearch',
    'mcp__db',
    'mcp__db__get_*',
    'Skill(review)',
    'ToolOfALaterClient',
  ],
};

test.each(Object.entries(ALONE))('rules whose finding is %s', (kind, rules) => {
  expect(rules.filter((rule) => (kindOfLast([rule]) ?? 'none') !== kind)).toEqual([]);
});

test.each([
  ['Bash(npm *)', 'Bash(npm run test:*)', 'covered'],
  ['Bash(npm:*)', 'Bash(npm *)', 'covered'],
  ['Bash(npm *)', 'Bash(npm test)', 'covered'],
  ['Edit(/src/**)', 'Edit(/src/deep/*.ts)', 'covered'],
  ['mcp__db', 'mcp__db__get_item', 'covered'],
  ['WebFetch(domain:*.a.test)', 'WebFetch(domain:docs.a.test)', 'covered'],
  ['Bash(npm *)', 'Bash(npm test && make)', undefined],
  ['Bash(npm *)', 'Bash(npm run $(date))', undefined],
  ['Bash(npm run test *)', 'Bash(npm run test*)', undefined],
  ['Bash(python *)', 'Bash(python a.py)', undefined],
  ['Edit(/src/*.ts)', 'Edit(/src/**)', undefined],
  ['mcp__db', 'mcp__db2__get_item', undefined],
])('beside %s, %s is %s', (first, second, kind) => {
  expect(kindOfLast([first, second])).toBe(kind);
  if (kind) expect(kindOfLast([second], { deny: [first] })).toBe('shadowed');
});

test("a shared file keeps a rule that only one person's file covers", () => {
  const allow = ['Bash(npm test)'];
  const files = [ruleFile({ allow: ['Bash(npm *)'] }, 'user'), ruleFile({ allow }), ruleFile({ allow }, 'local')];
  expect(findingsIn(files, PLACE).map(({ entry, kind }) => [entry.scope, kind])).toEqual([['local', 'covered']]);
});

test('each finding has its line, with a byte order mark and CRLF, among hundreds of rules', () => {
  const allow = Array.from({ length: 800 }, (_, n) => (n % 100 === 7 ? n : `Bash(任务-${n} *)`));
  const text = `\uFEFF${JSON.stringify({ permissions: { allow, deny: 'Bash' } }, null, '\t').replaceAll('\n', '\r\n')}`;
  const findings = findingsIn([readRuleText('/a.json', 'local', text, false)], PLACE);
  expect(findings.map(({ entry }) => entry.line)).toEqual([11, 111, 211, 311, 411, 511, 611, 711]);
});

test('a clean-up changes no outcome', () => {
  fc.assert(
    fc.property(ruleSets, fc.array(commands, { minLength: 10 }), (rules, lines) => {
      const gone = findingsIn([ruleFile(rules)], PLACE).filter(({ isRemovable }) => isRemovable);
      const kept = { ...rules, allow: rules.allow.filter((rule) => !gone.some(({ entry }) => entry.text === rule)) };
      const outcomes = (set) =>
        lines.map((command) => judge({ name: 'Bash', input: { command } }, rulesOf(set), PLACE).outcome);
      const [before, after] = [outcomes(rules), outcomes(kept)];
      expect(
        after.filter((outcome, at) => outcome !== before[at] && ![outcome, before[at]].includes('unknown')),
      ).toEqual([]);
    }),
    { seed: 3, numRuns: 60 },
  );
});

const needs = (tool, ...texts) => texts.map((text) => ({ tool, text }));

test.each([
  [needs('Bash', 'make test', 'make test'), 'Bash(make test)'],
  [needs('Bash', 'npm run test -- a', 'npm run test -- b'), 'Bash(npm run test -- *)'],
  [needs('Bash', 'git commit -m "a b"', 'git commit -m "a c"'), 'Bash(git commit -m *)'],
  [needs('Bash', 'uv run pytest a', 'uv run pytest -x'), 'Bash(uv run pytest *)'],
  [needs('Bash', 'python -m pytest a', 'python -m pytest b'), 'Bash(python -m pytest *)'],
  [needs('Bash', 'gh pr view 1', 'gh pr view 2'), 'Bash(gh pr view *)'],
  [needs('Bash', 'echo "(a)"'), 'Bash(echo "\\(a\\)")'],
  [needs('Edit', '/src/ui/a.ts', '/src/ui/deep/b.ts'), 'Edit(/src/ui/**)'],
  [needs('Edit', '/app/[id]/page.tsx'), 'Edit(/app/**)'],
  [needs('Read', '~/notes/a', '~/notes/b'), 'Read(~/notes/**)'],
  [needs('Read', '~/.ssh/a', '~/.ssh/b'), undefined],
  [needs('WebFetch', 'a.test'), 'WebFetch(domain:a.test)'],
  [needs('mcp__db__get', ''), 'mcp__db__get'],
])('the narrowest rule for %j', (all, rule) => expect(ruleForAll(all)).toBe(rule));

test('no rule is offered that runs anything, and no wildcard that destroys or publishes', () => {
  const anything = [
    'python -c 1',
    'python3 -',
    'node -e 1',
    'bash -c ls',
    'bash',
    'sudo ls',
    'xargs rm',
    'FOO=1 env sh -c a',
    'uv run python -c 1',
    'npx -y tsx -e 1',
    'docker run x',
    'ssh a ls',
    '/usr/bin/perl -pe 1',
    'git -c a=b log',
  ];
  expect(needs('Bash', ...anything).flatMap((need) => exactRule(need) ?? wildcardRule(need) ?? [])).toEqual([]);
  const harmful = [
    'rm -rf a',
    'git push origin a',
    'git reset --hard',
    'git --no-pager log',
    'npm install a',
    'npm --silent x',
    'pip install a',
    'python -m pip install a',
    'curl a.test',
    'make -j4',
    'npm run deploy',
    'kubectl delete pod a',
    'gh api x',
    'gh pr merge 1',
    'uv pip install a',
    'go get a',
  ];
  expect(needs('Bash', ...harmful).flatMap((need) => wildcardRule(need) ?? [])).toEqual([]);
});
