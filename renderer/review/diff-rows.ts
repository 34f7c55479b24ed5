// Lays a diff out as rows, of which only those in sight are drawn.
import type { DiffLine, TextDiff } from '../../src/lib/text/line-diff';
import type { Hunk } from '../../src/lib/text/line-edits';

export type Layout = 'unified' | 'split';

/** A line, and the one that it replaces or is replaced by. */
export interface Cell {
  line: DiffLine;
  counterpart?: DiffLine;
}

export type Row =
  /** Stands for `hidden` unchanged lines, which begin at the old line `from`, and heads the hunk after them. */
  | { kind: 'heading'; hunk?: Hunk; from: number; hidden: number }
  | { kind: 'line'; cell: Cell }
  | { kind: 'pair'; left?: Cell; right?: Cell };

const cellsOf = (lines: DiffLine[], others: DiffLine[]): Cell[] =>
  lines.map((line, at) => ({ line, counterpart: others[at] }));

function addRows(rows: Row[], lines: DiffLine[], layout: Layout): void {
  let [removed, added]: [DiffLine[], DiffLine[]] = [[], []];
  const flush = (): void => {
    const [left, right] = [cellsOf(removed, added), cellsOf(added, removed)];
    if (layout === 'unified') for (const cell of [...left, ...right]) rows.push({ kind: 'line', cell });
    for (let at = 0; layout === 'split' && (left[at] || right[at]); at++)
      rows.push({ kind: 'pair', left: left[at], right: right[at] });
    [removed, added] = [[], []];
  };
  for (const [at, line] of lines.entries()) {
    const kind = line.kind === 'no-newline' ? lines[at - 1]?.kind : line.kind;
    if (kind === 'removed') removed.push(line);
    else if (kind === 'added') added.push(line);
    else {
      flush();
      const cell = { line };
      rows.push(layout === 'unified' ? { kind: 'line', cell } : { kind: 'pair', left: cell, right: cell });
    }
  }
  flush();
}

/** `opened` holds the `from` of each heading whose unchanged lines are shown. */
export function rowsOf({ hunks, oldLength, linesIn }: TextDiff, layout: Layout, opened: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  let [oldStart, newStart] = [0, 0];
  for (const hunk of [...hunks, undefined]) {
    const length = (hunk?.oldStart ?? oldLength) - oldStart;
    const hidden = opened.has(oldStart) ? 0 : length;
    const between = { oldStart, newStart, oldEnd: oldStart + length, newEnd: newStart + length, edits: [] };
    if (hidden === 0) addRows(rows, linesIn(between), layout);
    if (hunk || hidden > 0) rows.push({ kind: 'heading', hunk, from: oldStart, hidden });
    if (!hunk) break;
    addRows(rows, linesIn(hunk), layout);
    [oldStart, newStart] = [hunk.oldEnd, hunk.newEnd];
  }
  return rows;
}
