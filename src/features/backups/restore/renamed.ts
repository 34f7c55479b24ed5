// Undoing a rename path by path is right for a file that is as the session left it. This plans the rest.
import { dirname, join } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import type { Database } from '../../../store/database';
import { folderOrigins, lineages, type Rename } from '../authorship/renames';
import { takeBackAll } from '../authorship/take-back';
import { namesIn, statOf } from '../paths';
import { afterOf, beforeOf, type ChangeRow } from '../store/changes';
import { ABSENT, isSaved, readEntry } from '../store/entries';
import type { Carry } from '../types';
import { keyOf, type Step } from './step';

/** A renamed file that was edited since goes back to its first name with those edits. */
export function withEditsMovedBack(
  db: Database,
  steps: Step[],
  byPath: Map<string, ChangeRow[]>,
  renames: Rename[],
): Step[] {
  const lineageOf = lineages(byPath, renames);
  const replaced = new Set<string>();
  const moves = steps.flatMap(({ item, writes }): Step[] => {
    const { path } = item;
    const lineage = item.isConflict && writes.length === 1 && !replaced.has(path) ? lineageOf(path) : undefined;
    const current = readEntry(db, path);
    if (!lineage || current.mode === 0 || readEntry(db, lineage.origin).mode !== 0) return [];
    const { origin, rows, deletions } = lineage;
    const version = takeBackAll(db, current, rows);
    if (!version || version.mode === 0) return [];
    replaced.add(path).add(origin);
    const doubt = [...rows, ...deletions].find((row) => row.doubt)?.doubt ?? null;
    const moved = { ...item, doubt, isConflict: false, effect: 'move', movesTo: origin } as const;
    return [
      {
        item: { ...moved, key: keyOf(moved) },
        writes: [
          { path: origin, before: ABSENT, after: version },
          { path, before: current, after: ABSENT },
        ],
        undoes: [...rows, ...deletions].map((row) => row.id),
      },
    ];
  });
  return [...steps.filter(({ item }) => !replaced.has(item.path)), ...moves];
}

/**
 * A renamed folder goes back whole: whatever it holds that the steps do not deal with is moved along, be it left out
 * of the backups, too large for them, or added since. `losses` are the left-out folders that the calls took away.
 */
export function withFoldersMovedBack(steps: Step[], renames: Rename[], losses: Set<string>): Step[] {
  const origins = folderOrigins(renames);
  const planned = new Set(steps.flatMap(({ item, writes }) => [item.path, ...writes.map(({ path }) => path)]));
  const unsaved = new Set(
    renames.filter(({ from, to }) => !isSaved(beforeOf(from)) || !isSaved(afterOf(to))).map(({ to }) => to.path),
  );
  const carriesIn = (folder: string, place: string): Carry[] =>
    (namesIn(folder) ?? []).flatMap((name) => {
      const from = join(folder, name);
      const to = origins.get(from) ?? join(place, name);
      const isWhole = unsaved.has(from) || losses.has(to);
      if (planned.has(from) && !isWhole) return statOf(from)?.isDirectory() ? carriesIn(from, to) : [];
      return statOf(to) || (planned.has(to) && !isWhole) ? [] : [{ from, to }];
    });
  const carried = new Map<string, string>();
  const moved = steps.map((step): Step => {
    const { path, effect, isConflict } = step.item;
    const movesTo = origins.get(path);
    if (movesTo === undefined || origins.has(dirname(path)) || effect !== 'remove' || isConflict) return step;
    const carries = carriesIn(path, movesTo);
    for (const { from, to } of carries) carried.set(from, to).set(to, from);
    if (carries.length === 0) return step;
    return {
      ...step,
      carries,
      item: { ...step.item, effect: 'move', movesTo, carries: carries.map(({ from }) => from) },
    };
  });
  const taken = [...carried.keys()].filter((path) => planned.has(path));
  return moved.filter(({ item }) => !taken.some((path) => isWithin(item.path, path)));
}
