import { memo, type ReactElement } from 'react';
import type { DiffLine } from '../../src/lib/text/line-diff';
import { changedWords } from '../components/changed-words';
import { classes } from '../components/classes';
import { LongText } from '../components/code';
import { GROUNDS, SIGNS } from '../components/diff-view';
import { commonText } from '../components/texts';
import { useText } from '../shell/appearance';
import type { Cell } from './diff-rows';
import type { LineColours } from './use-line-colours';

interface LineProps {
  /** Undefined for the empty half of a row. */
  cell?: Cell;
  numbers: 'old' | 'new' | 'both';
  path: string;
  /** Gives a line as it may be shown. */
  shown(line: DiffLine): DiffLine;
  colours: LineColours;
}

const NUMBER = 'w-(--number-width) shrink-0 select-none text-right text-muted';

export const Line = memo(({ cell, numbers, path, shown, colours }: LineProps): ReactElement => {
  const text = useText(commonText);
  const frame = classes('flex min-w-0 flex-1 basis-0', numbers === 'new' && 'border-l');
  if (!cell) return <div className={classes(frame, 'bg-panel')} />;
  if (cell.line.kind === 'no-newline')
    return (
      <div className={classes(frame, 'bg-panel font-sans text-muted *:px-2')}>
        <span>{text.noFinalNewline}</span>
      </div>
    );
  const line = shown(cell.line);
  const other = cell.counterpart && shown(cell.counterpart);
  const changed = other && changedWords(line.kind === 'removed' ? [line, other] : [other, line]).get(line);
  return (
    <div data-kind={line.kind} className={classes(frame, GROUNDS[line.kind])}>
      {numbers !== 'new' && <span className={NUMBER}>{line.oldNumber}</span>}
      {numbers !== 'old' && <span className={NUMBER}>{line.newNumber}</span>}
      <span className="w-5 shrink-0 select-none text-center text-muted">{SIGNS[line.kind]}</span>
      <span className="min-w-0 flex-1 whitespace-break-spaces pr-2 [overflow-wrap:anywhere] [tab-size:4]">
        <LongText language={path} changed={changed} tokens={colours(line)}>
          {line.text}
        </LongText>
      </span>
    </div>
  );
});
