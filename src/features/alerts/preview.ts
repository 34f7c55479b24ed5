import { isMarkdown, type NoticeKind } from '../../core/notice-types';
import { oneLine } from '../../lib/text/excerpt';
import { revealHidden } from '../../lib/text/hidden-characters';

const MAX_PREVIEW_LENGTH = 200;
/** Enough to fill a preview, and little enough for the patterns below. */
const MAX_READ_LENGTH = 1_000;

const BLOCK_MARKS = /^ *(?:```.*|#{1,6} |> |[-|: ]*---[-|: ]*$)/gm;
/** Code comes first, so that what is inside it stays as it is. Each choice captures the text to keep. */
const INLINE_MARKS =
  /`([^`\n]+)`|(?<![\w*/])(\*{1,3}|~~)(?=[^\s*/.])(.+?)(?<=\S)\2(?![\w*])|!?\[([^\]\n]+)\]\([^)\s]+\)/g;

function withoutInlineMarks(text: string): string {
  return text.replace(
    INLINE_MARKS,
    (_match, code: string | undefined, _mark, stressed: string | undefined, label: string) =>
      code ?? withoutInlineMarks(stressed ?? label),
  );
}

/** The start of a notice as one line of plain text, for a notification or a row. */
export function previewOf(kind: NoticeKind, body: string): string {
  const text = isMarkdown(kind) ? withoutInlineMarks(body.slice(0, MAX_READ_LENGTH).replace(BLOCK_MARKS, '')) : body;
  return revealHidden(oneLine(text, MAX_PREVIEW_LENGTH));
}
