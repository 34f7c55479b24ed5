// Masks a file line for line, so that a diff keeps its line numbers.
import type { DiffLine } from '../line-diff';
import { MASKING_MARGIN, maskSecrets } from './index';
import { maskValues } from './known';
import { MASK } from './rule';

/** Lines are masked this many at a time, when one of them is first asked for. */
const BLOCK_LINES = 200;

/** How far from `at`, in the direction of `step`, the lines fill the margin. */
function pastMargin(lines: string[], at: number, step: 1 | -1): number {
  let [edge, length] = [at, 0];
  for (; length < MASKING_MARGIN && lines[edge + step] !== undefined; edge += step)
    length += (lines[edge + step] as string).length + 1;
  return edge;
}

function maskTogether(lines: string[], secrets: readonly string[]): string[] {
  const mask = (text: string): string => maskSecrets(maskValues(text, secrets));
  const masked = mask(lines.join('\n')).split('\n');
  if (masked.length === lines.length) return masked;
  // A secret of several lines has become one mask. A line then shows only what the masked text shows too.
  const shown = new Set(masked.flatMap((line) => [line, ...line.split(MASK)]));
  return lines.map((line) => {
    if (shown.has(line)) return line;
    const alone = mask(line);
    return shown.has(alone) ? alone : line.replace(/\S.*/, MASK);
  });
}

/** Gives a line of `text` by its number, from 1, as it reads without secrets. `secrets` are exact values to hide too. */
export function maskedLinesOf(text: string, secrets: readonly string[]): (number: number) => string {
  const lines = text.split('\n').map((line) => line.replace(/\r$/, ''));
  const blocks = new Map<number, string[]>();
  return (number) => {
    const start = number - 1 - ((number - 1) % BLOCK_LINES);
    if (!blocks.has(start)) {
      const [from, to] = [pastMargin(lines, start, -1), pastMargin(lines, start + BLOCK_LINES - 1, 1)];
      blocks.set(start, maskTogether(lines.slice(from, to + 1), secrets).slice(start - from));
    }
    return blocks.get(start)?.[number - 1 - start] ?? '';
  };
}

/** Gives each line of a diff of two texts as it reads without secrets, and the same line if it has none. */
export function secretHider(before: string, after: string, secrets: readonly string[]): (line: DiffLine) => DiffLine {
  const [oldLine, newLine] = [maskedLinesOf(before, secrets), maskedLinesOf(after, secrets)];
  return (line) => {
    const { text, oldNumber, newNumber } = line;
    // An unchanged line may be known for a secret on one side only.
    const masked = [newNumber && newLine(newNumber), oldNumber && oldLine(oldNumber)].find(
      (each) => each && each !== text.replace(/\r$/, ''),
    );
    return masked ? { ...line, text: masked } : line;
  };
}
