import { diffArrays } from 'diff';
import type { JsonEdit } from './json-edit';
import { isJsonObject, type JsonPath, valueAt } from './json-value';

export type Side = 'mine' | 'theirs';

/** Called for each value that both sides changed. It names the side whose change stays. */
export type Settle = () => Side;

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

const overlap = (a: Hunk, b: Hunk): boolean => a.from < b.to && b.from < a.to;
const changesOne = ({ from, to, items }: Hunk): boolean => to === from + 1 && items.length === 1;

function mergeArrays(base: unknown[], mine: unknown[], theirs: unknown[], settle: Settle): unknown[] {
  let hunks = hunksBetween(base, theirs);
  for (const hunk of hunksBetween(base, mine)) {
    if (hunks.some((other) => same(other, hunk))) continue;
    const rivals = hunks.filter((other) => overlap(other, hunk));
    const [rival] = rivals;
    if (rival && changesOne(rival) && changesOne(hunk)) {
      rival.items = [mergeValues(base[hunk.from], hunk.items[0], rival.items[0], settle)];
    } else if (!rival || settle() === 'mine') hunks = [...hunks.filter((other) => !rivals.includes(other)), hunk];
  }
  hunks.sort((a, b) => a.from - b.from || a.to - b.to);
  return hunks
    .flatMap(({ from, items }, index) => [...base.slice(hunks[index - 1]?.to ?? 0, from), ...items])
    .concat(base.slice(hunks.at(-1)?.to ?? 0));
}

/** A three-way merge of JSON values. Undefined stands for a key that is absent. */
export function mergeValues(base: unknown, mine: unknown, theirs: unknown, settle: Settle): unknown {
  if (same(base, mine) || same(mine, theirs)) return theirs;
  if (same(base, theirs)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs))
    return mergeArrays(Array.isArray(base) ? base : [], mine, theirs, settle);
  if (!isJsonObject(mine) || !isJsonObject(theirs)) return { mine, theirs }[settle()];
  const entries = [...new Set([...Object.keys(theirs), ...Object.keys(mine)])]
    .map((key) => [key, mergeValues(valueAt(base, [key]), valueAt(mine, [key]), valueAt(theirs, [key]), settle)])
    .filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries);
}
