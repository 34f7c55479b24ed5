import { type Hunk, hunksOf, lineAt, linesOf, placesIn } from './line-edits';

export interface DiffLine {
  /** `gap` stands between hunks. `no-newline` says that the line before it ends the file without a line break. */
  kind: 'same' | 'added' | 'removed' | 'gap' | 'no-newline';
  text: string;
  oldNumber?: number;
  newNumber?: number;
}

export interface TextDiff {
  hunks: Hunk[];
  /** How many lines the earlier text has. */
  oldLength: number;
  /** A carriage return stays in the text only where line endings change. */
  linesIn(hunk: Hunk): DiffLine[];
}

export function diffTexts(before: string, after: string): TextDiff {
  const hasBothSides = before !== '' && after !== '';
  const ending = hasBothSides && before.includes('\r\n') !== after.includes('\r\n') ? /\n$/ : /\r?\n?$/;
  const [olds, news] = [linesOf(before), linesOf(after)];
  const linesIn = (hunk: Hunk): DiffLine[] =>
    placesIn(hunk).flatMap((place): DiffLine[] => {
      const { kind, oldAt, newAt } = place;
      const whole = lineAt(place, olds, news);
      const line: DiffLine = { kind, text: whole.replace(ending, '') };
      if (oldAt !== undefined) line.oldNumber = oldAt + 1;
      if (newAt !== undefined) line.newNumber = newAt + 1;
      return hasBothSides && !whole.endsWith('\n') ? [line, { kind: 'no-newline', text: '' }] : [line];
    });
  return { hunks: hunksOf(olds, news), oldLength: olds.length, linesIn };
}

/** The changed lines with some context. */
export function diffLines(before: string, after: string): DiffLine[] {
  const { hunks, linesIn } = diffTexts(before, after);
  return hunks.flatMap((hunk): DiffLine[] => [{ kind: 'gap', text: '' }, ...linesIn(hunk)]).slice(1);
}
