import { expect, test } from 'vitest';
import { effectsOf } from '../../../src/core/commands';
import { verdictOn } from '../../../src/features/guard/verdicts';
import { findProject } from '../../../src/store/projects';
import { createWorld } from '../../support/guard-world';
import { deliver, payloadOf } from '../../support/hooks';

const LONG = {
  'a large script': `bash <<'EOF'\n${'echo "step" | grep -v skip >> out.log\n'.repeat(5_000)}rm .env\nEOF`,
  'a short line that expands': 'for a in {1..70}; do for b in {1..70}; do echo $a$b >> out.log; done; done; rm .env',
};

test.each(Object.entries(LONG))('%s holds up no other session, and is judged whole', async (_, command) => {
  const { sandbox } = createWorld();
  const engine = sandbox.engine('serve');
  const ended = [];
  const send = async (on, session_id, command) => {
    const call = { session_id, tool_name: 'Bash', tool_use_id: session_id, tool_input: { command } };
    const reply = await deliver(on, payloadOf(sandbox, 'PreToolUse', call));
    ended.push(session_id);
    return reply?.hookSpecificOutput;
  };
  await send(engine, 'warm', 'ls');

  const long = send(engine, 'long', command);
  // Read on this thread, the long one would be judged before the event loop turned.
  await new Promise((resolve) => setImmediate(resolve));
  expect(engine.store.db.all('SELECT rule FROM guard_hits')).toEqual([]);
  await send(engine, 'short', 'ls');
  expect(await long).toMatchObject({ permissionDecision: 'ask' });
  expect(ended).toEqual(['warm', 'short', 'long']);
  expect((await long).permissionDecisionReason).toContain('rm .env');
});

test.each(Object.values(LONG))('the backups get its effects without reading it again (%#)', async (command) => {
  const { sandbox, engine } = createWorld();
  const place = { cwd: sandbox.project, project: findProject(sandbox.project, sandbox.home), env: {} };
  const action = { kind: 'shell', dialect: 'bash', command };
  await verdictOn(engine, { name: 'Bash', action }, place);
  const expected = effectsOf({ ...action }, place, sandbox.locations);
  expect(expected.paths).toHaveLength(2);
  action.command = 'not what was read';
  expect(effectsOf(action, place, sandbox.locations)).toEqual(expected);
});
