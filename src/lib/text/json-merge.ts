import { diffArrays } from 'diff';
import { tryJsonObject } from './json-document';
import { applyJsonEdits, type JsonEdit } from './json-edit';
import { isJsonObject, type JsonPath, valueAt } from './json-value';

const CONFLICT = Symbol('conflict');

/** Decides a value that both sides changed. It is given the local value. */
type Settle = (mine: unknown) => unknown;

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The elements from `from` up to `to` of the older array became `items`. */
interface Hunk {
  from: number;
  to: number;
  items: unknown[];
}

function hunksBetween(before: unknown[], after: unknown[]): Hunk[] {
  const texts = (items: unknown[]): string[] => items.map((item) => JSON.stringify(item));
  const hunks: Hunk[] = [];
  let [older, newer] = [0, 0];
  for (const { added, removed, count } of diffArrays(texts(before), texts(after))) {
    if (added || removed) {
      if (hunks.at(-1)?.to !== older) hunks.push({ from: older, to: older, items: [] });
      const hunk = hunks.at(-1) as Hunk;
      if (added) hunk.items = hunk.items.concat(after.slice(newer, newer + count));
      else hunk.to += count;
    }
    if (!added) older += count;
    if (!removed) newer += count;
  }
  // Elements changed in place are told apart, so that changes to neighbours do not collide.
  return hunks.flatMap((hunk) =>
    hunk.items.length === hunk.to - hunk.from
      ? hunk.items.map((item, index) => ({ from: hunk.from + index, to: hunk.from + index + 1, items: [item] }))
      : hunk,
  );
}

/** Small edits that turn one value into another. The order of keys is not a difference. */
export function editsBetween(before: unknown, after: unknown, path: JsonPath = []): JsonEdit[] {
  if (same(before, after)) return [];
  if (after === undefined) return [{ op: 'remove', path }];
  if (isJsonObject(before) && isJsonObject(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
      editsBetween(valueAt(before, [key]), valueAt(after, [key]), [...path, key]),
    );
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ op: 'set', path, value: after }];
  return hunksBetween(before, after)
    .reverse()
    .flatMap(({ from, to, items }) =>
      items.length === to - from
        ? editsBetween(before[from], items[0], [...path, from])
        : [
            ...before.slice(from, to).map((): JsonEdit => ({ op: 'remove', path: [...path, from] })),
            ...items.map((value, index): JsonEdit => ({ op: 'insert', path: [...path, from + index], value })),
          ],
    );
}

function mergeArrays(base: unknown[], mine: unknown[], theirs: unknown[], settle: Settle): unknown {
  const ours = hunksBetween(base, mine);
  const hunks: Hunk[] = [];
  for (const hunk of [...hunksBetween(base, theirs), ...ours].sort((a, b) => a.from - b.from || a.to - b.to)) {
    const last = hunks.at(-1);
    if (last && same(last, hunk)) continue;
    if (!last || hunk.from >= last.to) hunks.push(hunk);
    else if ([last, hunk].every(({ from, to, items }) => to === from + 1 && items.length === 1)) {
      last.items = [mergeValues(base[hunk.from], hunk.items[0], last.items[0], settle)];
    } else return settle(mine);
  }
  const merged = hunks
    .flatMap(({ from, items }, index) => [...base.slice(hunks[index - 1]?.to ?? 0, from), ...items])
    .concat(base.slice(hunks.at(-1)?.to ?? 0));
  return merged.includes(CONFLICT) ? CONFLICT : merged;
}

function mergeValues(base: unknown, mine: unknown, theirs: unknown, settle: Settle): unknown {
  if (same(base, mine) || same(mine, theirs)) return theirs;
  if (same(base, theirs)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs))
    return mergeArrays(Array.isArray(base) ? base : [], mine, theirs, settle);
  if (!isJsonObject(mine) || !isJsonObject(theirs)) return settle(mine);
  const entries = [...new Set([...Object.keys(theirs), ...Object.keys(mine)])]
    .map((key) => [key, mergeValues(valueAt(base, [key]), valueAt(mine, [key]), valueAt(theirs, [key]), settle)])
    .filter(([, value]) => value !== undefined);
  return entries.some(([, value]) => value === CONFLICT) ? CONFLICT : Object.fromEntries(entries);
}

/**
 * A three-way merge: applies the changes from `base` to `mine` in the other text. Undefined if a text is not valid, or
 * if both changed one value and `mineWins` is not set.
 */
export function mergeJson(base: string, mine: string, theirs: string, mineWins = false): string | undefined {
  if (base === theirs) return mine;
  if (base === mine || mine === theirs) return theirs;
  const [baseValue, myValue, theirValue] = [base, mine, theirs].map(tryJsonObject);
  const merged =
    baseValue && myValue && theirValue
      ? mergeValues(baseValue, myValue, theirValue, (value) => (mineWins ? value : CONFLICT))
      : CONFLICT;
  return merged === CONFLICT ? undefined : applyJsonEdits(theirs, editsBetween(theirValue, merged), 'the merged file');
}
