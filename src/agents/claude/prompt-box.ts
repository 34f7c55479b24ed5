// The box in the terminal where a person types a prompt: a line that starts with ❯, between two rules.
import type { Screen } from '../../core/agent-sessions';

const ESCAPE = '\u001b';
const RULE = /^─{3,}/;
const MARK = /^❯(?:\s|$)/;
/** Where the cursor is in an empty box. It is parked elsewhere while a list or the footer has the keyboard. */
const FIRST_COLUMN = 2;

interface Line {
  text: string;
  /** The same without what is dimmed. */
  bright: string;
}

function dimAfter(codes: string, wasDim: boolean): boolean {
  // A colour's own numbers are no codes.
  const plain = codes.replace(/(?<=^|;)[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';');
  const last = plain.findLast((code) => ['', '0', '2', '22'].includes(code));
  return last === undefined ? wasDim : last === '2';
}

/** A style lasts from one line into the next. */
function readLines(lines: string[]): Line[] {
  let isDim = false;
  return lines.map((source) => {
    const line = { text: '', bright: '' };
    for (const [index, part] of source.split(ESCAPE).entries()) {
      const [style = '', codes] = (index > 0 && /^\[([\d;:]*)m/.exec(part)) || [];
      if (codes !== undefined) isDim = dimAfter(codes, isDim);
      line.text += part.slice(style.length);
      if (!isDim) line.bright += part.slice(style.length);
    }
    return line;
  });
}

export function draftOn({ lines: styled, cursor }: Screen): string | undefined {
  const lines = readLines(styled);
  const top = lines.findLastIndex(({ text }, y) => y < cursor.y && RULE.test(text));
  const bottom = lines.findIndex(({ text }, y) => y >= cursor.y && RULE.test(text));
  const [first, ...rest] = top < 0 || bottom < 0 ? [] : lines.slice(top + 1, bottom);
  if (!first || bottom === cursor.y || !MARK.test(first.text) || cursor.x < FIRST_COLUMN) return undefined;
  const draft = [first, ...rest].map(({ text }) => text.slice(FIRST_COLUMN).trimEnd()).join('\n');
  // An empty box may suggest a prompt, dimmed but for the letter under the cursor.
  const bright = [...first.bright.replace(MARK, '').trim()];
  const isSuggestion = bright.length <= 1 && [...draft].length > 1 && rest.length === 0;
  if (cursor.x === FIRST_COLUMN) return isSuggestion ? '' : draft;
  return draft || ' ';
}

export function asPlainPrompt(text: string): string | undefined {
  // The client runs a slash command even after a space.
  if (/^\/[\w:.-]*(?:\s|$)/.test(text)) return undefined;
  // A first "!" would switch to the shell, and other signs have or may get a mode of their own.
  const start = /^[\p{L}\p{N}]/u.test(text) ? '' : ' ';
  // Enter after a backslash makes a new line, and after a mention it takes a completion.
  const end = /\\$|(?:^|\s)[@/#:]\S*$/.test(text) ? ' ' : '';
  return start + text + end;
}

const squeezed = (text: string): string => text.normalize().replace(/\s/g, '');

/** The box wraps lines, and shows a long paste as a label. */
export const isPasteOf = (draft: string, text: string): boolean =>
  squeezed(draft) === squeezed(text) || /^\[Pasted text #\d+(?: \+\d+ lines?)?\]$/.test(draft.trim());
