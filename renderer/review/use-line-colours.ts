import { useEffect, useState } from 'react';
import type { DiffLine } from '../../src/lib/text/line-diff';
import { highlight, type Token } from '../components/highlight';

/** Files that the person only passes on the way down the list are not worth colouring whole. */
const AFTER_MS = 80;

/** Undefined for a text that is too long to colour whole, or in no known language. */
function tokensByLine(text: string, path: string): Token[][] | undefined {
  const tokens = highlight(text.replaceAll('\r\n', '\n'), path);
  if (tokens.every(({ className }) => !className)) return undefined;
  const lines: Token[][] = [[]];
  for (const { text: run, className } of tokens) {
    for (const [at, part] of run.split('\n').entries()) {
      if (at > 0) lines.push([]);
      if (part !== '') lines.at(-1)?.push({ text: part, className });
    }
  }
  return lines;
}

/** Undefined for a line that has to be coloured by itself. */
export type LineColours = (line: DiffLine) => Token[] | undefined;

const NONE: LineColours = () => undefined;

/** Colours each side as a whole, since a line alone does not show that it lies in a comment or a string. */
export function useLineColours(before: string, after: string, path: string): LineColours {
  const [colours, setColours] = useState(() => NONE);
  useEffect(() => {
    const timer = setTimeout(() => {
      const [olds, news] = [tokensByLine(before, path), tokensByLine(after, path)];
      setColours(
        (): LineColours =>
          ({ text, oldNumber = 0, newNumber }) => {
            const tokens = newNumber ? news?.[newNumber - 1] : olds?.[oldNumber - 1];
            // They differ where a secret is hidden, and for a moment after the file has changed.
            return tokens?.map((token) => token.text).join('') === text ? tokens : undefined;
          },
      );
    }, AFTER_MS);
    return () => clearTimeout(timer);
  }, [before, after, path]);
  return colours;
}
