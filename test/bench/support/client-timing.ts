import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runHeadless } from '../../support/claude-client';
import { ROOT } from '../../support/sandbox';
import { median } from './measure';

export const PEER_COMMAND = `node "${join(ROOT, 'node_modules/.bin/cc-safety-net')}" hook --coding-cli`;

export function setHooks(sandbox, commandsByEvent) {
  const hooks = Object.entries(commandsByEvent).map(([event, command]) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  mkdirSync(sandbox.claude, { recursive: true });
  writeFileSync(sandbox.settingsFile, JSON.stringify({ hooks: Object.fromEntries(hooks) }));
}

/**
 * Median milliseconds from one model request to the next in the real client, for each sandbox, over interleaved
 * rounds. Subtract the figure of a sandbox without hooks to get what the hooks add to a call.
 */
export async function timeCalls(sandboxes, stepsFor, rounds = 4) {
  const gaps = Object.fromEntries(Object.keys(sandboxes).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, sandbox] of Object.entries(sandboxes)) {
      const steps = stepsFor(sandbox, round);
      const { requests, results } = await runHeadless(sandbox, { steps, allow: ['Bash', 'Read', 'Edit', 'Write'] });
      const failed = results.find((result) => result.isError || result.content === undefined);
      if (failed) throw new Error(`${name}: ${JSON.stringify(failed)}`);
      const times = requests.filter((request) => request.main).map((request) => request.at);
      // The first calls include the client's own warm-up.
      gaps[name].push(...times.slice(4).map((at, index) => at - times[index + 3]));
    }
  }
  return Object.fromEntries(Object.entries(gaps).map(([name, values]) => [name, median(values)]));
}
