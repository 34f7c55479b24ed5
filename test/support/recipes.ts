import { join } from 'node:path';
import { putBack } from '../../src/features/hooks/hook-edits';
import { RECIPES } from '../../src/features/hooks/recipes';
import { initialValues } from '../../src/features/hooks/recipes/recipe';
import { runHeadless } from './claude-client';
import { createSandbox } from './sandbox';

/** Text that breaks any quoting that is not right. */
export const AWKWARD = `it's "$(touch pwned)" <b> & 你好`;

/** A home with one recipe in it and no Hooktray. `program` puts a shell script first on the client's PATH. */
export function withRecipe(id, values = {}) {
  const sandbox = createSandbox({ projectName: "我的 'project'" });
  const recipe = RECIPES.find((candidate) => candidate.id === id);
  sandbox.write(sandbox.settingsFile, putBack('', recipe.hooks({ ...initialValues(recipe), ...values })));
  const bin = join(sandbox.root, 'bin');
  return {
    sandbox,
    program: (name, script) => sandbox.write(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    session: (options = {}) =>
      runHeadless(sandbox, { ...options, env: { PATH: `${bin}:${sandbox.env.PATH}`, ...options.env } }),
  };
}
