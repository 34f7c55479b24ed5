import { type ReactElement, useState } from 'react';
import { putBack } from '../../src/features/hooks/hook-edits';
import { RECIPES } from '../../src/features/hooks/recipes';
import { initialValues, type Recipe } from '../../src/features/hooks/recipes/recipe';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Field, Select, TextInput } from '../components/fields';
import { Scroller } from '../components/layout';
import { Badge, Callout } from '../components/status';
import { hooksText } from '../locales/hooks';
import { useLanguage, useText } from '../shell/appearance';
import { updateDrafts, type WorkingFile } from './drafts';
import type { Editor } from './editor';
import { entryKey, tryEdit } from './entries';
import { HookCode, HookTitle } from './hook-parts';
import { TargetField } from './target-field';

function RecipeDialog({ recipe, editor, onClose }: { recipe: Recipe; editor: Editor; onClose(): void }): ReactElement {
  const [text, language] = [useText(hooksText), useLanguage()];
  const [values, setValues] = useState(initialValues(recipe));
  const [path, setPath] = useState(editor.editable.at(recipe.forProject ? -1 : 0)?.path ?? '');
  const hooks = recipe.hooks(values);
  const add = (): void => {
    const file = editor.editable.find((candidate) => candidate.path === path) as WorkingFile;
    if (!tryEdit(() => updateDrafts([file, { text: putBack(file.draft.text, hooks) }]))) return;
    if (hooks[0]) editor.select(entryKey(path, hooks[0]));
    editor.reviewAndSave();
  };
  return (
    <Dialog
      wide
      title={recipe.title[language]}
      onClose={onClose}
      onSubmit={add}
      actions={
        <Button type="submit" variant="primary" disabled={Object.values(values).some((value) => value.trim() === '')}>
          {text.addRecipe}
        </Button>
      }
    >
      <p>
        {recipe.summary[language]} {recipe.needs.length > 0 && text.needs(recipe.needs.join(', '))}
      </p>
      {recipe.builtIn && <Callout tone="accent">{text.builtIn(text.features[recipe.builtIn])}</Callout>}
      <div className="grid grid-cols-2 gap-3">
        {Object.entries(recipe.fields).map(([name, { label, choices }]) => {
          const control = {
            value: values[name] ?? '',
            onChange: (value: string) => setValues({ ...values, [name]: value }),
          };
          return (
            <Field key={name} label={label[language]}>
              {choices ? (
                <Select {...control} options={choices.map((value) => ({ value, label: value }))} />
              ) : (
                <TextInput {...control} className="font-mono text-xs" />
              )}
            </Field>
          );
        })}
        <TargetField files={editor.editable} path={path} onChange={setPath} />
      </div>
      {hooks.map((hook) => (
        <div key={hook.event} className="flex flex-col gap-1">
          <HookTitle hook={hook} />
          <HookCode hook={hook} />
        </div>
      ))}
      <p className="text-muted text-xs">{text.recipeNote}</p>
    </Dialog>
  );
}

export function RecipesTab({ editor }: { editor: Editor }): ReactElement {
  const [text, language] = [useText(hooksText), useLanguage()];
  const [chosen, setChosen] = useState<Recipe>();
  return (
    <Scroller label={text.tabs.recipes}>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-3">
        {RECIPES.map((recipe) => (
          <button
            key={recipe.id}
            type="button"
            className="flex flex-col gap-1 rounded-lg border p-3 text-left hover:bg-panel"
            onClick={() => setChosen(recipe)}
          >
            <span className="font-semibold">{recipe.title[language]}</span>
            <span className="flex-1 text-muted text-xs">{recipe.summary[language]}</span>
            <span className="mt-1 flex flex-wrap gap-1">
              {recipe.hooks(initialValues(recipe)).map(({ event }) => (
                <Badge key={event}>{event}</Badge>
              ))}
              {recipe.builtIn && <Badge tone="accent">{text.builtInBadge}</Badge>}
            </span>
          </button>
        ))}
      </div>
      {chosen && <RecipeDialog recipe={chosen} editor={editor} onClose={() => setChosen(undefined)} />}
    </Scroller>
  );
}
