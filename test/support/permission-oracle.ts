import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { runHeadless } from './claude-client';
import { createSandbox } from './sandbox';

const STUBS = `npm pnpm yarn npx make cargo go docker kubectl gh python python3 pytest ruff mypy uv tsc eslint curl
  terraform psql sudo`.split(/\s+/);
const FILES = `src/a.ts src/deep/b.ts docs/x.md sub/src/c.ts sub/.env sub/secrets/k.txt secrets/k.txt .env package.json
  ../notes/n.txt ../notes/m.md ../notes/deep/d.txt ../other/o.txt`.split(/\s+/);

/** A repository in which development tools are programs that do nothing, so that any call on them is harmless. */
export function stubbedProject(sandbox = createSandbox()) {
  for (const file of FILES) sandbox.write(file, 'old\n');
  for (const name of STUBS) sandbox.write(join(sandbox.root, 'bin', name), '#!/bin/sh\necho stub\n', { mode: 0o755 });
  execFileSync('git', ['init', '-q'], { cwd: sandbox.project, env: sandbox.env });
  const env = {
    PATH: `${join(sandbox.root, 'bin')}:${sandbox.env.PATH}`,
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
  };
  return { sandbox, env };
}

/** What the real client does with each call under these rules. Whatever it asks about is refused. */
export async function clientOutcomes({ sandbox, env }, permissions, steps, { user = {}, ...options } = {}) {
  const asked = new Map();
  let current = -1;
  const server = createServer(async (request, response) => {
    asked.set(current, await json(request));
    response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.onCleanup(() => server.close());
  const hooks = {
    PermissionRequest: [{ hooks: [{ type: 'http', url: `http://127.0.0.1:${server.address().port}` }] }],
  };
  sandbox.write(sandbox.settingsFile, JSON.stringify({ hooks, permissions: user }));
  sandbox.write('.claude/settings.json', JSON.stringify({ permissions }, null, 2));
  const script = steps.map((step, index) => () => {
    current = index;
    return step;
  });
  const { results } = await runHeadless(sandbox, { steps: script, env, ...options });
  if (results.length !== steps.length) throw new Error(`The client made ${results.length} of ${steps.length} calls`);
  return results.map(({ isError, content }, index) => {
    const isDenied = isError && /has been denied|denied by your permission|deny rule|No such tool/i.test(content);
    const outcome = asked.has(index) ? 'ask' : isDenied ? 'deny' : 'allow';
    return { outcome, content, isError, suggestions: asked.get(index)?.permission_suggestions };
  });
}
