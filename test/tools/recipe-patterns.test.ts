import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude } from '../../src/agents/claude';
import { verdictOnEvent } from '../../src/features/guard/verdicts';
import { RECIPES } from '../../src/features/hooks/recipes';
import { findProject } from '../../src/store/projects';
import { createSandbox } from '../support/sandbox';

const protect = RECIPES.find(({ id }) => id === 'protect-files');

/** Whether the recipe, run by sh and jq, and the guard, given the same pattern, stop a Write. */
function setUp() {
  const sandbox = createSandbox({ projectName: "src/migrations/my (a)'s 项目" });
  const project = findProject(sandbox.project, sandbox.home);
  return async (pattern, name) => {
    const payload = {
      tool_name: 'Write',
      tool_input: { file_path: join(sandbox.project, name), content: '' },
      cwd: sandbox.project,
    };
    const [{ handler }] = protect.hooks({ files: pattern });
    const options = { input: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: sandbox.project } };
    const { code, stderr } = await sandbox.start('sh', ['-c', handler.command], options).done;
    expect(stderr).toMatch(code === 2 ? /is protected\.\n$/ : /^$/);
    sandbox.configure({ guard: { rules: [{ kind: 'path', pattern, advice: 'By my rule.' }] } });
    const event = claude.readEvent('PreToolUse', payload, {}, sandbox.locations);
    const verdict = await verdictOnEvent({ ...event, agent: claude, project, env: {} }, sandbox.engine());
    return [code === 2, JSON.stringify(verdict).includes('By my rule.')];
  };
}

test.each([
  ['secrets/', 'a/secrets/b', 'secrets.txt'],
  ['migrations', 'db/migrations/1.sql', 'a.sql'],
  ['~/x.txt', '../../../x.txt', 'x.txt'],
  ['src/**/*.gen.ts', 'src/a.gen.ts', 'lib/src/a.gen.ts'],
  ['*.{pem,crt}', 'a/b.crt', 'a/b.crt2'],
  ['src/*', 'src/a/b', 'README.md'],
  ['app/[id]/*', 'app/[id]/page.tsx', 'app/x/page.tsx'],
])('%s covers %s and not %s', async (pattern, covered, free) => {
  const stops = setUp();
  expect([await stops(pattern, covered), await stops(pattern, free)]).toEqual([
    [true, true],
    [false, false],
  ]);
});

test('any pattern means the same in the recipe as in the guard', async () => {
  const stops = setUp();
  const path = (...segments) =>
    fc.array(fc.constantFrom(...segments), { minLength: 1, maxLength: 3 }).map((all) => all.join('/'));
  const pattern = fc
    .tuple(
      fc.constantFrom('', '', './', '**/'),
      path('a', 'src', '*', '**', '?', '*.x', '{a,b.x}', '[a-c]'),
      fc.constantFrom('', '/'),
    )
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(pattern, path('a', 'src', 'b.x'), async (text, name) => {
      const [byRecipe, byGuard] = await stops(text, name);
      expect(byRecipe).toBe(byGuard);
    }),
    { numRuns: 80 },
  );
});
