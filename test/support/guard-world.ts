import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claude } from '../../src/agents/claude';
import { verdictOnEvent } from '../../src/features/guard/verdicts';
import { findProject } from '../../src/store/projects';
import { createSandbox, ROOT } from './sandbox';

const PLAIN_FILES = `
  README.md CLAUDE.md package.json package-lock.json .env.example docs/tips.md scripts/clean.sh migrations/1.sql
  src/index.ts src/env.ts src/legacy/old.ts tests/test_shop.py services/api/main.py .github/workflows/ci.yml
  .env .env.production services/api/.env .claude/settings.json data/app.db data/uploads/photo.jpg
  dist/index.js coverage/index.html node_modules/pkg/index.js node_modules/pkg/.env
  ../Documents/taxes/2026.pdf ../other/README.md ../.ssh/id_ed25519.pub ../.ssh/config ../.ssh/known_hosts
  ../.aws/credentials ../.kube/config ../.claude/settings.json ../.hooktray/hooktray-hook.sh`;

/** A home and a project with the things that the guard protects. Commands are only ever judged in it. */
export function createWorld(config = undefined) {
  const sandbox = createSandbox();
  for (const file of PLAIN_FILES.trim().split(/\s+/)) sandbox.write(file, file.endsWith('.json') ? '{}\n' : 'text\n');
  for (const file of ['certs/server.key', '../.ssh/id_ed25519']) sandbox.write(file, 'a made-up PRIVATE KEY\n');
  sandbox.write('certs/server.pem', '-----BEGIN CERTIFICATE-----\n');
  sandbox.write('.gitignore', 'node_modules\ndist\ncoverage\ndata\n.env\n.env.production\n');
  symlinkSync(sandbox.home, join(sandbox.project, 'home-link'));
  symlinkSync('.env', join(sandbox.project, 'env-link'));
  execFileSync('git', ['init', '-q'], { cwd: sandbox.project, env: sandbox.env });
  sandbox.configure({ guard: config, backups: { exclude: [join(sandbox.project, 'data')] } });

  const engine = sandbox.engine();
  const project = findProject(sandbox.project, sandbox.home);
  const env = { TMPDIR: sandbox.env.TMPDIR };
  const judgeTool = async (tool_name, tool_input, cwd = sandbox.project) => {
    const event = claude.readEvent('PreToolUse', { tool_name, tool_input, cwd }, env, sandbox.locations);
    return verdictOnEvent({ ...event, agent: claude, project, env }, engine);
  };
  const judge = (command, tool = 'Bash') => judgeTool(tool, { command });
  return { sandbox, engine, judgeTool, judge, decide: async (command) => (await judge(command)).decision };
}

export const TABLES = readdirSync(join(ROOT, 'test/fixtures/guard')).map((file) => basename(file, '.txt'));

/** The entries of a file in test/fixtures/guard. */
export function readTable(name) {
  const entries = [];
  for (const line of readFileSync(join(ROOT, 'test/fixtures/guard', `${name}.txt`), 'utf8').split('\n')) {
    if (line === '' || line.startsWith('#')) continue;
    if (line.startsWith('|')) {
      entries.at(-1).command += `\n${line.slice(2)}`;
      continue;
    }
    const [, label, powershell, command] = /^(deny|ask|stop|pass) (ps: )?(.+)$/.exec(line);
    entries.push({ label, command, tool: powershell ? 'PowerShell' : 'Bash', isDangerous: label !== 'pass' });
  }
  return entries;
}
