import type { ReactElement } from 'react';
import { putBack } from '../../src/features/hooks/hook-edits';
import { RECIPES } from '../../src/features/hooks/recipes';
import { initialValues } from '../../src/features/hooks/recipes/recipe';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Field, Select, TextInput } from '../components/fields';
import { Callout } from '../components/status';
import { useLanguage, useText } from '../shell/appearance';
import { cancelForm } from './discard';
import { updateDrafts, type WorkingFile } from './drafts';
import type { Editor } from './editor';
import { entryKey, tryEdit } from './entries';
import { closeForms, type RecipeFormState, useForms } from './forms';
import { HookCode, HookTitle } from './hook-parts';
import { TargetField } from './target-field';
import { hooksText } from './texts';

export function RecipeForm({ form, editor }: { form: RecipeFormState; editor: Editor }): ReactElement | null {
  const [text, language] = [useText(hooksText), useLanguage()];
  const recipe = RECIPES.find(({ id }) => id === form.id);
  if (!recipe) return null;
  const { path } = form;
  const values = { ...initialValues(recipe), ...form.values };
  const update = (changes: Partial<RecipeFormState>): void =>
    useForms.setState({ recipeForm: { ...form, ...changes } });
  const hooks = recipe.hooks(values);
  const isForAnySh = !recipe.system && hooks.some(({ handler }) => handler.type === 'command');
  const add = (): void => {
    const file = editor.editable.find((candidate) => candidate.path === path) as WorkingFile;
    if (!tryEdit(() => updateDrafts([file, { text: putBack(file.draft.text, hooks) }]))) return;
    closeForms();
    if (hooks[0]) editor.select(entryKey(path, hooks[0]));
    editor.reviewAndSave();
  };
  return (
    <Dialog
      wide
      title={recipe.title[language]}
      onClose={() => cancelForm(text)}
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
            onChange: (value: string) => update({ values: { ...values, [name]: value } }),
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
        <TargetField files={editor.editable} path={path} onChange={(next) => update({ path: next })} />
      </div>
      {hooks.map((hook) => (
        <div key={hook.event} className="flex flex-col gap-1">
          <HookTitle hook={hook} />
          <HookCode hook={hook} />
        </div>
      ))}
      <p className="text-muted text-xs">
        {text.recipeNote} {isForAnySh && text.needsGitBash}
      </p>
    </Dialog>
  );
}
