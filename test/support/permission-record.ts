import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { deliver, payloadOf } from './hooks';

/** Plays one request through an engine with no popup, and its answer in the terminal. */
export async function askInTerminal(engine, sandbox, call, answer = 'yes', fields = {}) {
  const { name = 'Bash', input = { command: call } } = typeof call === 'string' ? {} : call;
  const tool = { tool_name: name, tool_input: input };
  const id = { tool_use_id: randomUUID() };
  const send = (event, more, options = {}) =>
    deliver(engine, payloadOf(sandbox, event, { ...fields, ...more }), options);
  await send('PreToolUse', { ...tool, ...id });
  const cancel = new AbortController();
  const asked = send('PermissionRequest', tool, { signal: cancel.signal });
  const isRecorded = () => engine.store.db.get('SELECT 1 FROM permission_requests WHERE call_id = ?', id.tool_use_id);
  if (answer !== 'unrecorded') await expect.poll(isRecorded, { interval: 2 }).toBeDefined();
  if (answer === 'no') await send('Interrupt', { reason: 'permission_denied' });
  else await send('PostToolUse', { ...tool, ...id, tool_response: {}, duration_ms: 0 });
  cancel.abort();
  await asked;
  return id.tool_use_id;
}

export const MESSY_RULES = {
  allow: [
    'Bash(npm run test *)',
    'Bash(npm run test -- --watch)',
    'Bash(do npm run build)',
    'Bash(done)',
    'Bash(python3 *)',
    'Bash(git push origin main)',
    'Bash(npm test',
    'Write(/docs/**)',
    'Edit(/src/**)',
    'WebFetch(domain:docs.example.test)',
  ],
  ask: ['Bash(docker compose down *)'],
  deny: ['Bash(git push *)', 'Read(.env)'],
};
