const READ_LENGTH = 2_000;
/** An item of a list, as when choices follow the question. */
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const ASKS = /[?？][*_)）"'”]*$/;
const SENTENCE_BREAK = /(?<=[.!?][*_)"'”]*)\s+(?=[\p{Lu}*_])|(?<=[。！？])(?![*_)）"'”])/u;

/** The question that a reply ends on, still in Markdown. */
export function closingQuestion(reply: string): string | null {
  const lines = reply
    .slice(-READ_LENGTH)
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const last = lines.findLast((line) => ASKS.test(line) || !LIST_ITEM.test(line)) ?? '';
  const sentences = last.replace(LIST_ITEM, '').split(SENTENCE_BREAK);
  // "Shall I push? It would start a release."
  return (
    sentences
      .slice(-2)
      .findLast((sentence) => ASKS.test(sentence))
      ?.trim() ?? null
  );
}
