import { type LucideIcon, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ReviewFile } from '../../src/features/backups/review/types';
import { useText } from '../shell/appearance';
import { reviewText } from './texts';

const MARKS: Record<ReviewFile['action'], [icon: LucideIcon, colour: string]> = {
  created: [SquarePlus, 'text-success'],
  modified: [SquareDot, 'text-warning'],
  deleted: [SquareMinus, 'text-danger'],
  renamed: [SquareArrowRight, 'text-accent'],
};

export function ActionMark({ action }: { action: ReviewFile['action'] }): ReactElement {
  const name = useText(reviewText).actions[action];
  const [Icon, colour] = MARKS[action];
  return (
    <span role="img" aria-label={name} title={name} className={colour}>
      <Icon />
    </span>
  );
}

export function LineCountMarks({ lines }: { lines: ReviewFile['lines'] }): ReactNode {
  const text = useText(reviewText);
  if (typeof lines === 'string') return null;
  const { added, removed } = lines;
  return (
    <span role="img" aria-label={text.lines(added, removed)} className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {added > 0 && <span className="text-success">+{added.toLocaleString()}</span>}
      {removed > 0 && <span className="text-danger">−{removed.toLocaleString()}</span>}
    </span>
  );
}
