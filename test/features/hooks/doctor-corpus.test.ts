import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skipReasons } from '../../../src/features/hooks/doctor';
import { fixAll } from '../../../src/features/hooks/doctor/fixes';
import { addHook, removeHook } from '../../../src/features/hooks/hook-edits';
import { hooksInText } from '../../../src/features/hooks/hook-list';
import { RECIPES } from '../../../src/features/hooks/recipes';
import { initialValues } from '../../../src/features/hooks/recipes/recipe';
import { BORDER_CASES } from '../../support/doctor-cases';
import { command, pretty } from '../../support/settings';

const LOOSE = { scope: 'loose', hasPlainSh: true };
const LAYOUTS = [
  pretty,
  JSON.stringify,
  (value) => `\uFEFF${JSON.stringify(value, null, '\t')}`.replaceAll('\n', '\r\n'),
];

const recipeFiles = RECIPES.map((recipe) =>
  JSON.parse(recipe.hooks(initialValues(recipe)).reduce((text, hook) => addHook(text, hook), '{}')),
);
const ownFiles = [...BORDER_CASES, ...recipeFiles].flatMap((value) => LAYOUTS.map((layOut) => layOut(value)));

/** Other people's files are only read: none is copied or written, and none of their commands runs. */
function filesIn(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  expect(names).not.toEqual([]);
  return names.map((name) => readFileSync(join(folder, name), 'utf8'));
}

const { SETTINGS_CORPUS } = process.env;
const files = [...ownFiles, ...(SETTINGS_CORPUS ? filesIn(SETTINGS_CORPUS) : [])];
const loading = files.filter((text) => skipReasons(text).length === 0);

test(`fixes lose no hook in ${files.length} files, and void none that loads`, () => {
  for (const text of files) {
    const fixed = fixAll(text, LOOSE).text;
    expect(hooksInText(fixed).length, text).toBeGreaterThanOrEqual(hooksInText(text).length);
    if (loading.includes(text)) expect(skipReasons(fixed), text).toEqual([]);
  }
});

test('a hook that is added and removed leaves each file byte for byte as it was', () => {
  const withHooks = loading.filter((text) => hooksInText(text).length > 0);
  expect(withHooks.length).toBeGreaterThan(RECIPES.length);
  for (const text of withHooks) {
    const added = addHook(text, { event: hooksInText(text)[0].event, handler: command('added') });
    const hook = hooksInText(added).find(({ handler }) => handler.command === 'added');
    expect(removeHook(added, hook)).toBe(text);
  }
});
