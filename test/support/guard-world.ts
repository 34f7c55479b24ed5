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
  .claude/settings.json data/app.db data/uploads/photo.jpg
  dist/index.js coverage/index.html node_modules/pkg/index.js node_modules/pkg/.env
  ../Documents/taxes/2026.pdf ../other/README.md ../.ssh/id_ed25519.pub ../.ssh/config ../.ssh/known_hosts
  ../.aws/credentials ../.kube/config ../.claude/settings.json ../.hooktray/hooktray-hook.sh`;

const ENV_TEXT = `# Settings
PORT=3000
PUBLIC_URL=https://shop.example.com
DATABASE_URL=postgres://shop:made-up-pass@db/shop
REDIS_URL=redis://:made-up-word@cache
API_KEY=made-up-4f9c2b71
STRIPE_SECRET=made-up-77aa01
ADMIN_PASSWORD=made-up-horse
`;

/** Runs git in the sandbox's project, with an author. */
export const gitIn =
  (sandbox) =>
  (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: sandbox.project,
      env: sandbox.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });

/** Gives every git command of the tables something to lose: changes, stashes, branches and worktrees. */
function fillWithWork(sandbox) {
  const git = gitIn(sandbox);
  const edit = (text) => {
    for (const file of ['src/index.ts', 'package.json', 'package-lock.json', 'services/api/main.py'])
      sandbox.write(file, `{ "note": "${text}" }\n`);
  };
  git('checkout', '-qb', 'main');
  git('add', '-A');
  git('add', '-f', '.env');
  git('commit', '-qm', 'first');
  edit('on a branch');
  git('checkout', '-qb', 'feature');
  git('commit', '-qam', 'unmerged');
  git('checkout', '-q', 'main');
  for (const name of ['old-work', 'spike/coupons', 'spike/graphql', 'spike/cart', 'old', 'x', 'tmp'])
    git('branch', name, git('commit-tree', '-p', 'main', '-m', name, 'feature^{tree}').trim());
  for (const text of ['one', 'two', 'three']) {
    edit(text);
    git('stash', '-q');
  }
  git('worktree', 'add', '-q', '--detach', '../feature');
  edit('uncommitted');
  for (const file of ['notes.md', 'src/new.ts', '../feature/notes.md']) sandbox.write(file, 'by hand\n');
}

/**
 * A home and a project with the things that the guard protects. Commands are only ever judged in it.
 * Its repository has no commit yet, so git commands are judged by their words.
 */
export function createWorld(config = undefined) {
  const sandbox = createSandbox();
  for (const file of PLAIN_FILES.trim().split(/\s+/)) sandbox.write(file, file.endsWith('.json') ? '{}\n' : 'text\n');
  for (const file of ['.env', '.env.production', 'services/api/.env', '../other/.env']) sandbox.write(file, ENV_TEXT);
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

/** A clone's state: everything is committed and pushed, and there is no .env file. */
function makeCleanCheckout(sandbox) {
  const git = gitIn(sandbox);
  const scripts = {
    build: 'rimraf dist && tsc',
    clean: 'rm -rf dist coverage && git clean -fdX src',
    pretest: 'prisma migrate reset --force',
    test: 'vitest run',
    'test:e2e': 'docker compose down -v && playwright test',
    'db:migrate': 'prisma migrate deploy',
    'db:push': 'drizzle-kit push',
  };
  sandbox.write('package.json', JSON.stringify({ scripts }));
  git('checkout', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'first');
  git('commit', '-qm', 'second', '--allow-empty');
  git('clean', '-qfdx');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
}

/** The world in which a table's labels hold. */
export function worldOfTable(name) {
  const world = createWorld();
  (name === 'clean-checkout' ? makeCleanCheckout : fillWithWork)(world.sandbox);
  return world;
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
