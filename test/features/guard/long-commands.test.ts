import { expect, test } from 'vitest';
import { effectsOf } from '../../../src/core/commands';
import { commandEffects } from '../../../src/lib/shell/effects';
import { createWorld } from '../../support/guard-world';
import { deliver, payloadOf } from '../../support/hooks';

const LONG = {
  'a large script': `bash <<'EOF'\n${'echo "step" | grep -v skip >> out.log\n'.repeat(5_000)}rm .env\nEOF`,
  'a short line that expands': 'for a in {1..70}; do for b in {1..70}; do echo $a$b >> out.log; done; done; rm .env',
};

test.each(Object.entries(LONG))('%s holds up no other session, and gets the same verdict', async (_, command) => {
  const { sandbox, engine: once } = createWorld();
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
  expect(await send(once, 'once', command)).toEqual(await long);
});

test.each(Object.values(LONG))('effects are read on another thread too (%#)', async (command) => {
  const { sandbox } = createWorld();
  const context = { cwd: sandbox.project, home: sandbox.home };
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  const effects = await effectsOf(sandbox.engine('serve'), command, context);
  expect(hasTurned).toBe(true);
  expect(effects).toEqual(commandEffects(command, context));
  expect(effects.paths).toHaveLength(2);
});
