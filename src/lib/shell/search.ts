import { expandBraces } from './braces';
import { ANY, DEEP, markWildcards } from './marks';
import { baseName, childOf } from './paths';
import type { TouchDetails } from './types';

/** Everything below a folder whose name matches. */
export const below = (folder: string, name: string = ANY): string => `${childOf(folder, DEEP)}/${name}`;

/** A filter such as `src/*.{js,ts}` or `dist/*`, reduced to the names that it ends in. */
export function filterNames(filters: readonly string[]): string[] {
  return filters
    .flatMap((filter) => expandBraces(filter) ?? [])
    .map((filter) => markWildcards(baseName(filter.replace(/\/\*{1,2}$/, ''))));
}

/** What a search of a path reads. A filter that starts with `!` leaves names out. */
export function searchTargets(path: string, filters: readonly string[], recursive: boolean): [string, TouchDetails][] {
  const only = filterNames(filters.filter((filter) => filter[0] !== '!'));
  const except = filterNames(filters.filter((filter) => filter[0] === '!').map((filter) => filter.slice(1)));
  if (!recursive || only.length === 0) return [[path, { except, recursive }]];
  return [path, ...only.map((name) => below(path, name))].map((word) => [word, { except }]);
}
