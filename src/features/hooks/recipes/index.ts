import { NOTIFY_RECIPES } from './notify-recipes';
import type { Recipe } from './recipe';
import { SESSION_RECIPES } from './session-recipes';
import { TOOL_RECIPES } from './tool-recipes';

export const RECIPES: Recipe[] = [...TOOL_RECIPES, ...SESSION_RECIPES, ...NOTIFY_RECIPES];
