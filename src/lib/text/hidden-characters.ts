/**
 * Characters that draw nothing, reorder their neighbours or pass for a space. A carriage return counts only where
 * it does not end a line, and a variation selector only where it does not follow an emoji.
 */
const HIDDEN =
  /(?![\t\n ]|\r\n|(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export interface TextRun {
  text: string;
  hidden: boolean;
}

function label(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Splits text into ordinary runs and hidden characters, each of the latter spelled as its code point. */
export function splitHidden(text: string): TextRun[] {
  const runs: TextRun[] = [];
  let start = 0;
  for (const match of text.matchAll(HIDDEN)) {
    if (match.index > start) runs.push({ text: text.slice(start, match.index), hidden: false });
    runs.push({ text: label(match[0]), hidden: true });
    start = match.index + match[0].length;
  }
  if (start < text.length) runs.push({ text: text.slice(start), hidden: false });
  return runs;
}

/** For places with no styling: terminals, menus and notifications. Line breaks and tabs stay. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (character) => `⟨${label(character)}⟩`);
}

export function hasHidden(text: string): boolean {
  return text.search(HIDDEN) >= 0;
}
