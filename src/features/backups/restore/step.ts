import type { Version } from '../authorship/take-back';
import type { State } from '../store/entries';
import type { Carry, PlanItem } from '../types';

export interface Write {
  path: string;
  before: State;
  after: Version;
}

/** What one line of a preview does: one write, or one for each file of a database, or for each name of a file. */
export interface Step {
  item: PlanItem;
  writes: Write[];
  carries?: Carry[];
  /** The changes that it takes back. */
  undoes: number[];
}

/** A choice made for a clean item does not carry over if it has become uncertain or a conflict since. */
export const keyOf = ({ doubt, isConflict, path }: Pick<PlanItem, 'doubt' | 'isConflict' | 'path'>): string =>
  `${doubt ? '?' : ''}${isConflict ? '!' : ''}:${path}`;
