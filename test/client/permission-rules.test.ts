import { execSync } from 'node:child_process';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../src/agents/claude/rules/judge';
import { rulebookAt } from '../../src/features/permissions/rulebook';
import { bash, startHeadless } from '../support/claude-client';
import { commands, fileCalls, placeOf, ruleSets, rulesOf } from '../support/permission-cases';
import { clientOutcomes, stubbedProject } from '../support/permission-oracle';
import { attendedApp } from '../support/requests';

// More rounds, or another seed, look further: RULE_ROUNDS=40 RULE_SEED=7.
const ROUNDS = Number(process.env.RULE_ROUNDS ?? 3);
const SEED = Number(process.env.RULE_SEED ?? 1);

const generated = fc.sample(ruleSets, { seed: SEED, numRuns: ROUNDS }).map((permissions, round) => ({
  // Every third round has the rule that allows any command.
  permissions: round % 3 === 2 ? { ...permissions, allow: ['Bash'] } : permissions,
  mode: round % 5 === 4 ? 'acceptEdits' : 'default',
  seed: SEED * 1000 + round,
}));

test.each(generated)('the real client does what the rules are said to do, seed $seed', async (round) => {
  const { permissions, mode, seed } = round;
  const world = stubbedProject();
  const { project, home } = world.sandbox;
  const steps = [
    ...fc.sample(commands, { seed, numRuns: 90 }).map((command) => bash(command)),
    ...fc.sample(fileCalls, { seed, numRuns: 10 }).map(({ name, file }) => {
      const file_path = resolve(project, file.replace('~', home));
      return { name, input: name === 'Write' ? { file_path, content: 'new' } : { file_path } };
    }),
  ];
  const real = await clientOutcomes(world, permissions, steps, { mode });
  const said = steps.map((step) => judge(step, { ...rulesOf(permissions), mode }, placeOf(world.sandbox)));
  const wrong = said.flatMap(({ outcome, causes }, at) =>
    outcome === 'unknown' || outcome === real[at].outcome
      ? []
      : `${JSON.stringify(steps[at].input.command ?? steps[at])}: said ${outcome} (${causes[0].kind}), was ${real[at].outcome}: ${real[at].content.slice(0, 90)}`,
  );
  const known = said.filter(({ outcome }) => outcome !== 'unknown').length;
  if (process.env.RULE_ROUNDS) console.log(`${known} of ${steps.length} known, ${wrong.length} wrong`);
  expect(wrong, JSON.stringify(round)).toEqual([]);
  expect(known).toBeGreaterThan(steps.length * 0.6);
});

test.each(['sub', '../tree'])(
  'a session started in %s has the rules of the files that are said to count',
  async (start) => {
    const world = stubbedProject();
    const { sandbox } = world;
    const git =
      'git -c user.name=a -c user.email=a@example.test commit -q --allow-empty -m a && git worktree add -q ../tree';
    execSync(git, { cwd: sandbox.project, env: sandbox.env });
    const cwd = resolve(sandbox.project, start);
    const allowing = (...allow) => JSON.stringify({ permissions: { allow } });
    sandbox.write('.claude/settings.local.json', allowing('Edit(/a/**)', 'Bash(make *)', 'Bash(cargo *', 5));
    sandbox.write(`${cwd}/.claude/settings.local.json`, allowing('Edit(/b/**)'));
    const steps = [
      ...['a', 'b', 'c', 'd', 'e'].flatMap((folder) =>
        [cwd, sandbox.project].map((root) => ({
          name: 'Write',
          input: { file_path: `${root}/${folder}/x`, content: 'x' },
        })),
      ),
      ...['make', 'npm test', 'cargo build'].map((command) => bash(command)),
    ];
    const options = { cwd, alsoTrust: [sandbox.project], user: { allow: ['Edit(./c/**)', 'Edit(/d/**)'] } };
    const real = await clientOutcomes(world, { allow: ['Edit(/e/**)', 'Bash(npm *)'] }, steps, options);
    const { rules, place } = rulebookAt(sandbox.locations, cwd);
    expect(steps.map((step) => judge(step, rules, place).outcome)).toEqual(real.map(({ outcome }) => outcome));
  },
);

test('a rule chosen in the popup ends the asking at once, wherever it is put', async () => {
  const { sandbox, app, nextRequest } = await attendedApp();
  const { env } = stubbedProject(sandbox);
  const steps = ['make test a', 'make test b', 'cargo build a', 'cargo build b', 'go vet a', 'go vet b', 'gh run list'];
  const client = await startHeadless(sandbox, { steps: steps.map((command) => bash(command)), env });
  for (const destination of ['session', 'localSettings', 'userSettings']) {
    const { id, explanation } = await nextRequest();
    const [, wide] = await app.call('permissions.choices', { needs: explanation.needs });
    const { parsed: rules } = await app.call('permissions.coverage', { rules: wide.rules });
    const rule = { type: 'addRules', behavior: 'allow', rules, destination };
    await app.call('requests.answer', { id, answer: { type: 'always', rule } });
  }
  const last = await nextRequest();
  await app.call('requests.answer', { id: last.id, answer: { type: 'terminal' } });
  expect((await client.done).results.map(({ isError }) => isError)).toEqual([...Array(6).fill(false), true]);
  const allowed = (file) => JSON.parse(sandbox.read(file)).permissions.allow;
  expect(['.claude/settings.local.json', sandbox.settingsFile].map(allowed)).toEqual([
    ['Bash(cargo build *)'],
    ['Bash(go vet *)'],
  ]);
  // The client's own refusal under -p is not the person's no.
  const answers = sandbox.engine().store.db.all('SELECT answer FROM permission_requests');
  expect(answers.map(({ answer }) => answer)).toEqual(['always', 'always', 'always', 'unanswered']);
});
