import { diffArrays } from 'diff';

/** Texts too different to compare within this time count as a conflict. */
const DIFF_TIMEOUT_MS = 1000;

/** Lines `start` to `end` of the base are replaced. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Latin-1 keeps every byte, whatever the file's encoding is. */
const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

function hunksOf(base: string[], changed: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, changed, { timeout: DIFF_TIMEOUT_MS });
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts ?? []) {
    if (added || removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
      const hunk = hunks.at(-1) as Hunk;
      if (added) hunk.lines = hunk.lines.concat(value);
      else hunk.end += value.length;
    }
    if (!added) at += value.length;
  }
  return parts && hunks;
}

/** Both sides' changes to `base`, by lines. Undefined if they change the same lines in different ways. */
export function mergeText(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const lines = linesOf(base);
  const [mine, yours] = [hunksOf(lines, linesOf(ours)), hunksOf(lines, linesOf(theirs))];
  if (!mine || !yours) return undefined;
  const pieces: string[] = [];
  let last: Hunk | undefined;
  for (const hunk of [...mine, ...yours].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (last?.start === hunk.start && last.end === hunk.end) {
      if (last.lines.join('') === hunk.lines.join('')) continue;
      return undefined;
    }
    if (last && hunk.start < last.end) return undefined;
    pieces.push(lines.slice(last?.end, hunk.start).join(''), hunk.lines.join(''));
    last = hunk;
  }
  const filled = [...pieces, lines.slice(last?.end).join('')].filter((piece) => piece !== '');
  // One side ends the file without a line break where the other goes on.
  if (filled.slice(0, -1).some((piece) => !piece.endsWith('\n'))) return undefined;
  return Buffer.from(filled.join(''), 'latin1');
}
