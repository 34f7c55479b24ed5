import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readEndpoint } from '../../src/core/channel/endpoint';
import { isRunning } from '../../src/lib/system/processes';
import { payloadOf, sendHook } from './hooks';
import { ROOT } from './sandbox';

export const enginePid = (sandbox) => readEndpoint(sandbox.data)?.pid;

/** The process ids of the engines that hooks have started for this sandbox. */
export const backgroundEngines = (sandbox) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(`background.cjs ${sandbox.data}`))
    .map((line) => Number.parseInt(line, 10));

export const untilEnded = (pid) => expect.poll(() => isRunning(pid)).toBe(false);

let calls = 0;

/** What Hooktray decides about a command, through the real helper. The command is never run. */
export async function decisionOn(sandbox, command, options = {}) {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `judged-${calls++}` };
  const { reply, code, stderr } = await sendHook(sandbox, payloadOf(sandbox, 'PreToolUse', call), options);
  expect([code, stderr]).toEqual([0, '']);
  return reply?.hookSpecificOutput?.permissionDecision;
}

/** Another installed copy of the built app. Gives its folder. */
export function copyOfApp(sandbox, name) {
  const folder = join(sandbox.root, name);
  mkdirSync(folder);
  for (const part of ['out/node', 'assets']) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
