import { expect, test } from 'vitest';
import { previewOf } from '../../../src/features/alerts/preview';

test.each([
  ['## Done\n\nRounding is **fixed** in `cart.ts`.', 'Done Rounding is fixed in cart.ts.'],
  ['**See [the `tax` law](https://example.com)**, *soon*', 'See the tax law, soon'],
  ['Run:\n```sh\nnpm test\n```\n---\n> 已**完成**了', 'Run: npm test 已完成了'],
  ['`**kwargs` and `a**`', '**kwargs and a**'],
  ['src/**/*.ts, *.js or *.md, 2 * 3 * 4, __init__.py, #12', 'src/**/*.ts, *.js or *.md, 2 * 3 * 4, __init__.py, #12'],
])("Claude's %j is previewed as %j", (body, expected) => {
  expect(previewOf('finished', body)).toBe(expected);
});

test('a command keeps every character', () => {
  expect(previewOf('permission', 'Bash: echo `id` **x**')).toBe('Bash: echo `id` **x**');
});
