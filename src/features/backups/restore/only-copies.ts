import { basename, dirname } from 'node:path';
import type { Rename } from '../authorship/renames';
import { isAlwaysGenerated } from '../coverage';
import { statOf } from '../paths';
import { beforeOf, type ChangeRow } from '../store/changes';
import { isSaved, typeOf } from '../store/entries';
import { isChosenByDefault } from '../types';
import { keyOf, type Step } from './step';

/** Something that a call deleted and that no undo can bring back. */
export interface Loss {
  call_id: number;
  path: string;
}

/** What else is known of the calls that are to be undone. */
export interface Circumstances {
  losses: Loss[];
  /** The text of each command, by call. */
  commands: Map<number, string>;
  /** Cleaning has erased the record of a deletion, so any new file may be what was deleted. */
  hasForgottenDeletions: boolean;
}

/**
 * Makes a step uncertain if it takes away a file that may be all that is left of something: one that a command wrote
 * as it destroyed something unsaved, or earlier from it, and a renamed file whose old name will not come back.
 */
export function withOnlyCopiesKept(
  steps: Step[],
  rows: ChangeRow[],
  renames: Rename[],
  { losses, commands, hasForgottenDeletions }: Circumstances,
): Step[] {
  const carried = new Set(steps.flatMap(({ carries = [] }) => carries.map(({ to }) => to)));
  const isReinstalled = (path: string): boolean => isAlwaysGenerated(path) && statOf(path) !== undefined;
  const damaged = new Set(steps.filter(({ item }) => item.obstacle === 'damaged').map(({ item }) => item.path));
  // What a folder held under a name that it only had in passing has moved on with it.
  const given = new Set(renames.map(({ to }) => to.path));
  const passing = new Set(renames.map(({ from }) => from.path).filter((path) => given.has(path)));
  // A left-out folder that was only moved shows up as files that were moved in, and those stay as it is.
  const movers = new Set(rows.filter(({ doubt }) => doubt === 'moved-in').map((row) => row.call_id));
  const lost = [
    ...losses.filter((loss) => !movers.has(loss.call_id)),
    ...rows.filter((row) => row.after_mode === 0 && (!isSaved(beforeOf(row)) || damaged.has(row.path))),
  ].filter(({ path }) => !carried.has(path) && !passing.has(dirname(path)) && !isReinstalled(path));
  const copiers = new Set(
    [...commands].flatMap(([id, command]) =>
      lost.some(({ call_id, path }) => id === call_id || (id < call_id && command.includes(basename(path)))) ? id : [],
    ),
  );
  const suspects = new Set(rows.filter((row) => copiers.has(row.call_id)).map((row) => row.path));
  const items = new Map([...steps].reverse().map(({ item }) => [item.path, item]));
  for (const { from, to } of renames) {
    const source = items.get(from.path);
    if (source ? !isChosenByDefault(source) : passing.has(from.path) && suspects.has(from.path)) suspects.add(to.path);
  }
  const marked = steps.map((step) => {
    const { item, writes } = step;
    const isSuspect = suspects.has(item.path) || (hasForgottenDeletions && item.effect === 'remove');
    if (!isSuspect || item.doubt || item.effect === 'move' || typeOf(writes[0]?.before.mode ?? 0) !== 'file')
      return step;
    const doubted = { ...item, doubt: 'only-copy' } as const;
    return { ...step, item: { ...doubted, key: keyOf(doubted) } };
  });
  return [...new Map(marked.map((step) => [step.item.key, step])).values()];
}
