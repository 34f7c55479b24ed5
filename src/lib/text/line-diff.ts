import { structuredPatch } from 'diff';

/** Past this the smallest diff is not worth waiting for, and the changed stretch is shown as replaced. */
const DIFF_TIMEOUT_MS = 150;
const CONTEXT_LINES = 3;

export interface DiffLine {
  /** `gap` stands between hunks. `no-newline` says that the line before it ends the file without a line break. */
  kind: 'same' | 'added' | 'removed' | 'gap' | 'no-newline';
  text: string;
  oldNumber?: number;
  newNumber?: number;
}

interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

function wholeReplacement(before: string, after: string): Hunk {
  const marked = (mark: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  return { oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] };
}

function hunksOf(before: string, after: string): Hunk[] {
  if (before === '' || after === '') return [wholeReplacement(before, after)];
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES, timeout: DIFF_TIMEOUT_MS });
  return patch?.hunks ?? [wholeReplacement(before, after)];
}

/** The changed lines with some context. A carriage return stays in the text only where line endings change. */
export function diffLines(before: string, after: string): DiffLine[] {
  const endingsChange = before !== '' && after !== '' && before.includes('\r\n') !== after.includes('\r\n');
  const result: DiffLine[] = [];
  for (const { oldStart, newStart, lines } of hunksOf(before, after)) {
    if (result.length > 0) result.push({ kind: 'gap', text: '' });
    let [oldNumber, newNumber] = [oldStart, newStart];
    for (const line of lines) {
      const text = endingsChange ? line.slice(1) : line.slice(1).replace(/\r$/, '');
      if (line.startsWith('+')) result.push({ kind: 'added', text, newNumber: newNumber++ });
      else if (line.startsWith('-')) result.push({ kind: 'removed', text, oldNumber: oldNumber++ });
      else if (line.startsWith('\\')) result.push({ kind: 'no-newline', text: '' });
      else result.push({ kind: 'same', text, oldNumber: oldNumber++, newNumber: newNumber++ });
    }
  }
  return result;
}
