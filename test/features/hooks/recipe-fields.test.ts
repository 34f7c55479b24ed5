import { existsSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandFinder } from '../../../src/features/format/own-command';
import { samplePayload } from '../../../src/features/hooks/bench/samples';
import { RECIPES } from '../../../src/features/hooks/recipes';
import { installationOf, recipeOf } from '../../../src/features/hooks/recipes/installed';
import { initialValues, tryHooks } from '../../../src/features/hooks/recipes/recipe';
import { createSandbox } from '../../support/sandbox';
import { apiOf, command } from '../../support/settings';

const plain = fc.constantFrom('.venv', '~/my logs/a', '/var/log/x', '中文 名', "it's", 'a "b" <c> & d');

test.each(RECIPES)('$id is recognised with the fields that it was given', (recipe) => {
  const fields = Object.entries(recipe.fields).map(([name, { initial, choices }]) => [
    name,
    choices ? fc.constantFrom(...choices) : fc.oneof(fc.constant(initial), plain),
  ]);
  fc.assert(
    fc.property(fc.record(Object.fromEntries(fields)), (values) => {
      const hooks = recipe.hooks(values);
      expect(hooks.map((hook) => recipeOf(hook)?.recipe.id)).toEqual(hooks.map(() => recipe.id));
      expect(installationOf(recipe, hooks[0], hooks).values).toEqual({ ...values });
    }),
    { numRuns: 25 },
  );
});

const protect = RECIPES.find(({ id }) => id === 'protect-files');

test('a hook that was changed by hand is no recipe', () => {
  const [hook] = protect.hooks(initialValues(protect));
  expect(
    recipeOf({ ...hook, handler: command(hook.handler.command.replace('exit 2; fi', 'exit 1; fi')) }),
  ).toBeUndefined();
});

test.each(['!a', '^src/.*$', 'keys\\*', '$HOME/a', '../a', '"a b"', '*.{pem', '[z-a]', ' , '])(
  'the pattern %s is refused',
  (files) =>
    expect(tryHooks(protect, { files })).toEqual({
      hooks: [],
      refusal: { en: expect.any(String), zh: expect.any(String) },
    }),
);

test("a format command's globs are a list, and a folder covers its files", () => {
  const find = commandFinder([{ glob: '*.txt, *.{cfg,ini}, docs/, /src/p/src/*.js', command: 'x {file}' }], '/src/p');
  const names = ['a.txt', 'b/a.cfg', 'a.ini', 'b/docs/c/d', 'src/a.js', 'a.js', 'b/src/a.js', 'a.txt/b'];
  expect(names.filter((name) => find(`/src/p/${name}`))).toEqual(names.slice(0, 5));
});

test("the bench's sample file exists during the run only, and a real file is left alone", async () => {
  const sandbox = createSandbox();
  const { project } = sandbox;
  const api = apiOf(sandbox.engine());
  const run = (rule) => {
    const hook = { event: 'PostToolUse', handler: command(`cat "$(grep -o '/[^"]*\\.txt' | head -1)"`, { if: rule }) };
    return api('hooks.runTrial', { id: '', hook, project, payload: JSON.stringify(samplePayload(hook, project)) });
  };
  expect([await run('Edit'), await run('Edit(a/b/*.txt)')]).toMatchObject(
    Array(2).fill({ code: 0, stdout: 'goodbye\n' }),
  );
  expect(readdirSync(project)).toEqual([]);
  const mine = sandbox.write('mine.txt', 'mine');
  expect([(await run('Edit(mine.txt)')).stdout, existsSync(mine)]).toEqual(['mine', true]);
});
