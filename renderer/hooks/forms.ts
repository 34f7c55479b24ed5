import { create } from 'zustand';
import type { KeptDrafts } from '../../src/features/hooks/calls';

export type HookFormState = NonNullable<KeptDrafts['hookForm']>;
export type RecipeFormState = NonNullable<KeptDrafts['recipeForm']>;

/** What is typed into the open dialog. Apart from the drafts, so that a key press redraws no list. */
export const useForms = create<{ hookForm?: HookFormState; recipeForm?: RecipeFormState }>(() => ({}));

export const closeForms = (): void => useForms.setState({}, true);

export const hasOpenForm = ({ hookForm, recipeForm }: ReturnType<typeof useForms.getState>): boolean =>
  Boolean(hookForm ?? recipeForm);
