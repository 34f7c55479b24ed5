import { Eye, EyeOff } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { type DiffLine, diffLines } from '../../src/lib/text/line-diff';
import { useText } from '../shell/appearance';
import { Button } from './button';
import { changedWords, type Stretch } from './changed-words';
import { classes } from './classes';
import { LongText } from './code';
import { commonText } from './texts';

const LINES_AT_FIRST = 200;
export const SIGNS: Partial<Record<DiffLine['kind'], string>> = { added: '+', removed: '−', same: ' ' };
export const GROUNDS: Partial<Record<DiffLine['kind'], string>> = {
  added: 'bg-success-soft',
  removed: 'bg-danger-soft',
};
const NUMBER = 'w-px select-none whitespace-nowrap pl-2 text-right align-top text-muted';

function Line({ line, path, changed }: { line: DiffLine; path?: string; changed?: Stretch[] }): ReactElement {
  const text = useText(commonText);
  if (line.kind === 'gap' || line.kind === 'no-newline') {
    return (
      <tr className="bg-hover text-muted">
        <td colSpan={4} className="px-2 font-sans">
          {line.kind === 'gap' ? '⋯' : text.noFinalNewline}
        </td>
      </tr>
    );
  }
  return (
    <tr className={GROUNDS[line.kind]} data-kind={line.kind}>
      <td className={NUMBER}>{line.oldNumber}</td>
      <td className={NUMBER}>{line.newNumber}</td>
      <td className={classes(NUMBER, 'pr-1.5')}>{SIGNS[line.kind]}</td>
      <td className="whitespace-break-spaces pr-2 [overflow-wrap:anywhere] [tab-size:4]">
        <LongText language={path} changed={changed}>
          {line.text}
        </LongText>
      </td>
    </tr>
  );
}

interface DiffViewProps {
  before: string;
  after: string;
  path?: string;
  /** Gives a line as it reads without secrets. With it, they are hidden until the person asks to see them. */
  hide?(line: DiffLine): DiffLine;
}

/** A unified diff, highlighted by the ending of `path`. */
export function DiffView({ before, after, path, hide }: DiffViewProps): ReactElement {
  const text = useText(commonText);
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const [limit, setLimit] = useState(LINES_AT_FIRST);
  const [showsSecrets, setShowsSecrets] = useState(false);
  const exact = useMemo(() => lines.slice(0, limit), [lines, limit]);
  const masked = useMemo(() => (hide ? exact.map(hide) : exact), [exact, hide]);
  const shown = showsSecrets ? exact : masked;
  const changed = useMemo(() => changedWords(shown), [shown]);
  if (lines.length === 0)
    return <div className="rounded-lg border bg-panel px-3 py-2 text-muted">{text.noChanges}</div>;
  return (
    <div className="overflow-hidden rounded-lg border bg-panel">
      {masked.some((line, index) => line !== exact[index]) && (
        <div className="flex items-center justify-end gap-2 border-b pl-3 text-muted text-xs">
          {!showsSecrets && <span className="flex-1">{text.secretsHidden}</span>}
          <Button variant="ghost" icon={showsSecrets ? EyeOff : Eye} onClick={() => setShowsSecrets(!showsSecrets)}>
            {showsSecrets ? text.hideSecrets : text.showSecrets}
          </Button>
        </div>
      )}
      <table aria-label={text.changes} className="w-full font-mono text-xs">
        <tbody>
          {shown.map((line, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: lines have no identity but their place
            <Line key={index} line={line} path={path} changed={changed.get(line)} />
          ))}
        </tbody>
      </table>
      {lines.length > limit && (
        <Button className="m-2" onClick={() => setLimit(limit * 5)}>
          {text.showMore(lines.length - limit)}
        </Button>
      )}
    </div>
  );
}
