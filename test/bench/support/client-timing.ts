import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/sandbox';

export const PEER_COMMAND = `node "${join(ROOT, 'node_modules/.bin/cc-safety-net')}" hook --coding-cli`;

export function setHooks(sandbox, commandsByEvent) {
  const hooks = Object.entries(commandsByEvent).map(([event, command]) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  mkdirSync(sandbox.claude, { recursive: true });
  writeFileSync(sandbox.settingsFile, JSON.stringify({ hooks: Object.fromEntries(hooks) }));
}
