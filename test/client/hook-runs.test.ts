import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookKey, hooksIn } from '../../src/features/hooks/hook-list';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { apiOf, command, group, pretty } from '../support/settings';

/** `runs` finds a hook by the end of its command, or by its type. */
function withHooks(hooks, sandbox = createSandbox({ projectName: '我的 project' })) {
  const path = sandbox.write(sandbox.settingsFile, pretty({ hooks }));
  const api = apiOf(sandbox.engine());
  const runs = (name, project = sandbox.project) => {
    const hook = hooksIn({ hooks }).find(({ handler }) => (handler.command ?? handler.type).endsWith(name));
    return api('hooks.runs', { project, path, key: hookKey(hook) });
  };
  const outcomes = async (name) => (await runs(name)).runs.map(({ outcome }) => outcome).reverse();
  const write = (name) => ({ name: 'Write', input: { file_path: join(sandbox.project, name), content: 'x' } });
  return { sandbox, api, runs, outcomes, write };
}

const DENY = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No"}}'`;
const counted = (name, more?) => command(`echo >> "$HOME/${name}" #${name}`, more);

test('the runs that are shown are those that happened', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const { sandbox, api, runs, outcomes, write } = withHooks({
    SessionStart: [group(command('echo hello #start'))],
    UserPromptSubmit: [group([counted('prompt'), command('echo context #context')])],
    PreToolUse: [
      group(counted('before')),
      group(command(`echo ${token} >&2; exit 1 #broken`, { statusMessage: 'Checking' }), 'Bash'),
      group(command('echo not that >&2; exit 2 #guard', { if: 'Bash(echo two*)' }), 'Bash'),
      group(command(`${DENY} #json`, { if: 'Bash(echo three*)' }), 'Bash'),
      group([command('sleep 9 #stuck', { timeout: 0.2 }), { type: 'http', url: 'http://127.0.0.1:1/' }], 'Write'),
      group(command('true #never'), 'WebFetch'),
    ],
    PostToolUse: [group(counted('after')), group(command('echo again >&2; exit 2 #lint'), 'Write')],
    PostToolUseFailure: [group(counted('failure'))],
    Stop: [group([counted('stop'), command(`grep -q 'active":true' || { echo more >&2; exit 2; } #tests`)])],
    SessionEnd: [group(command('true #end'))],
  });
  const invalid = {
    name: 'Edit',
    input: { file_path: join(sandbox.project, 'none'), old_string: 'a', new_string: 'b' },
  };
  const steps = [bash(`echo ${token}`), bash('echo two'), bash('echo three'), write('a'), invalid, bash('false')];
  await runHeadless(sandbox, { steps, allow: ['Bash', 'Write', 'Edit'] });

  for (const name of ['prompt', 'before', 'after', 'failure', 'stop']) {
    expect([name, (await outcomes(name)).length]).toEqual([name, sandbox.read(`../${name}`).length]);
  }
  const names = ['start', 'context', 'prompt', 'guard', 'json', 'stuck', 'http', 'never', 'lint', 'stop', 'tests'];
  expect(Object.fromEntries(await Promise.all(names.map(async (name) => [name, await outcomes(name)])))).toEqual({
    start: ['ok'],
    context: ['ok'],
    prompt: ['matched'],
    guard: ['blocked'],
    json: ['unnamed-block'],
    stuck: ['timed-out'],
    http: ['unnamed-failure'],
    never: [],
    lint: ['blocked'],
    stop: ['ok', 'ok'],
    tests: ['blocked', 'ok'],
  });
  expect((await runs('guard')).runs).toMatchObject([{ value: 'Bash', argument: 'echo two', text: 'not that' }]);
  expect(await runs('end')).toEqual({ runs: [], isTraced: false });
  const broken = await runs('broken');
  expect(broken.runs[0]).toMatchObject({ exitCode: 1, ms: expect.any(Number) });
  expect(JSON.stringify(broken)).not.toContain(token);
  expect(await api('hooks.runTroubles', {})).toMatchObject([{ trouble: { kind: 'failing', count: 4 } }]);
  // This folder's transcripts would be in the same place.
  expect((await runs('broken', join(sandbox.home, '你的 project'))).runs).toEqual([]);
});

test('a slow hook is flagged, and a silent one only as a suspect', async () => {
  const { sandbox, runs, write } = withHooks({
    PreToolUse: [group([command('sleep 1; echo x #loud'), command('true #quick')])],
    PostToolUse: [group([command('sleep 1 #silent'), { type: 'http', url: 'http://127.0.0.1:1/' }])],
  });
  await runHeadless(sandbox, { steps: ['a', 'b', 'c'].map(write), allow: ['Write'] });
  const kinds = await Promise.all(
    ['loud', 'quick', 'silent', 'http'].map(async (name) => (await runs(name)).trouble?.kind),
  );
  expect(kinds).toEqual(['slow', undefined, 'among-slow', 'among-failing']);
});

test('a later hook is given no earlier call, and a growing transcript is counted once', async () => {
  const old = { PreToolUse: [group(command('echo x #old'), 'Bash')] };
  const { sandbox, outcomes } = withHooks(old);
  const { sessionId } = await runHeadless(sandbox, { steps: [bash('echo 1')], allow: ['Bash'] });
  expect(await outcomes('old')).toEqual(['ok']);
  const later = withHooks({ PreToolUse: [...old.PreToolUse, group(command('true #new'), 'Bash')] }, sandbox);
  expect(await later.outcomes('new')).toEqual([]);
  const [folder] = readdirSync(join(sandbox.claude, 'projects'));
  appendFileSync(join(sandbox.claude, 'projects', folder, `${sessionId}.jsonl`), '{"tool_use" damaged\n');
  const subagent = {
    name: 'Agent',
    input: { description: 'Look', prompt: 'Look', subagent_type: 'general-purpose', run_in_background: false },
  };
  await runHeadless(sandbox, {
    steps: [bash('echo 2'), subagent, bash('echo 3')],
    allow: ['Bash', 'Agent'],
    args: ['--resume', sessionId],
  });
  expect([await outcomes('old'), await later.outcomes('new')]).toEqual([
    ['ok', 'ok', 'ok'],
    ['matched', 'matched'],
  ]);
});

test('a prompt that a hook rejects shows as blocked', async () => {
  const { sandbox, runs } = withHooks({ UserPromptSubmit: [group(command('echo no >&2; exit 2 #reject'))] });
  await runHeadless(sandbox, {});
  expect((await runs('reject')).runs).toMatchObject([{ outcome: 'blocked', text: 'no' }]);
});
