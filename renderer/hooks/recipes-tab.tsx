import type { ReactElement } from 'react';
import { RECIPES } from '../../src/features/hooks/recipes';
import { initialValues, type Recipe } from '../../src/features/hooks/recipes/recipe';
import { Scroller } from '../components/layout';
import { Badge } from '../components/status';
import { useLanguage, useText } from '../shell/appearance';
import type { Editor } from './editor';
import { useForms } from './forms';
import { hooksText } from './texts';

export function RecipesTab({ editor }: { editor: Editor }): ReactElement {
  const [text, language] = [useText(hooksText), useLanguage()];
  // A recipe's paths and programs are the person's own, so a project gets it in its local file.
  const open = ({ id }: Recipe): void =>
    useForms.setState({ recipeForm: { id, path: editor.editable.at(-1)?.path ?? '', values: {} } });
  return (
    <Scroller label={text.tabs.recipes}>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-3">
        {RECIPES.map((recipe) => (
          <button
            key={recipe.id}
            type="button"
            className="flex flex-col gap-1 rounded-lg border p-3 text-left hover:bg-panel"
            onClick={() => open(recipe)}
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
    </Scroller>
  );
}
