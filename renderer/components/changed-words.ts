import { diffWordsWithSpace } from 'diff';
import type { DiffLine } from '../../src/lib/text/line-diff';
import type { Token } from './highlight';

/** From an offset up to another. */
export type Stretch = [from: number, to: number];

/** Lines that differ in more words and spaces than this are two lines, not one that was edited. */
const MAX_EDITS = 24;
const MAX_LINE_LENGTH = 50_000;

function compare(before: string, after: string): [removed: Stretch[], added: Stretch[]] | undefined {
  if (before.length + after.length > 2 * MAX_LINE_LENGTH) return undefined;
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [];
  const [removed, added]: [Stretch[], Stretch[]] = [[], []];
  let [inBefore, inAfter, common] = [0, 0, 0];
  for (const part of parts) {
    const { length } = part.value;
    if (part.removed) removed.push([inBefore, inBefore + length]);
    else if (part.added) added.push([inAfter, inAfter + length]);
    else common += part.value.trim().length;
    if (!part.added) inBefore += length;
    if (!part.removed) inAfter += length;
  }
  return common > Math.min(before.trim().length, after.trim().length) / 2 ? [removed, added] : undefined;
}

/** What differs within each line that was edited, where some lines are replaced by as many others. */
export function changedWords(lines: DiffLine[]): Map<DiffLine, Stretch[]> {
  const real = lines.filter(({ kind }) => kind !== 'no-newline');
  const signs = real.map(({ kind }) => (kind === 'removed' ? '-' : kind === 'added' ? '+' : ' ')).join('');
  const stretches = new Map<DiffLine, Stretch[]>();
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [before, after] = [real[at], real[at + removed.length]] as [DiffLine, DiffLine];
      const found = compare(before.text, after.text);
      if (found) stretches.set(before, found[0]).set(after, found[1]);
    }
  }
  return stretches;
}

/** Cuts tokens where the stretches begin and end, and gives what lies in them the class `changed`. */
export function markStretches(tokens: Token[], stretches: Stretch[]): Token[] {
  const edges = [...new Set(stretches.flat())].sort((a, b) => a - b);
  let end = 0;
  return tokens.flatMap(({ text, className }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < end)];
    return cuts.map((cut, at) => ({
      text: text.slice(cut - start, (cuts[at + 1] ?? end) - start),
      className: stretches.some(([from, to]) => cut >= from && cut < to) ? 'changed' : className,
    }));
  });
}
