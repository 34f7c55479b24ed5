// Cuts up the text of a program, with no regard to what it means.

export type Language = 'python' | 'javascript' | 'ruby';

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
export const STRINGS_AND_COMMENTS: Record<Language, RegExp> = {
  python: new RegExp(String.raw`#[^\n]*|(?:\b[rbf]{1,2})?(?:""".*?(?:"""|$)|'''.*?(?:'''|$)|${QUOTED})`, 'gs'),
  javascript: new RegExp(String.raw`//[^\n]*|/\*.*?(?:\*/|$)|\`(?:[^\`\\]|\\.)*\`?|${QUOTED}`, 'gs'),
  ruby: new RegExp(String.raw`#[^\n]*|\`[^\`]*\`?|${QUOTED}`, 'gs'),
};

/** Splits at the separators outside brackets, and stops where the enclosing bracket or the statement ends. */
export function split(text: string, separators: string): string[] {
  const pieces: string[] = [];
  let [depth, start, at] = [0, 0, 0];
  for (; at < text.length; at++) {
    const character = text[at] as string;
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) ? --depth < 0 : depth === 0 && ';\n'.includes(character)) break;
    if (depth > 0 || !separators.includes(character)) continue;
    pieces.push(text.slice(start, at).trim());
    start = at + 1;
  }
  return [...pieces, text.slice(start, at).trim()];
}

/** The chain of names, calls and brackets that a text ends in. */
export function lastExpression(text: string): string {
  let [depth, at] = [0, text.length];
  for (; at > 0; at--) {
    const character = text[at - 1] as string;
    if (')]'.includes(character)) depth++;
    else if ('(['.includes(character) ? --depth < 0 : depth === 0 && !/[\w.§]/.test(character)) break;
  }
  return text.slice(at);
}

/** Ruby's `%w[a b]` as a list, and `%x(a)` in backticks. */
export const withoutPercentLiterals = (text: string): string =>
  text.replace(/%([wx])[[({]([^\])}\n]{0,200})[\])}]/g, (_, kind: string, body: string) =>
    kind === 'x' ? `\`${body}\`` : JSON.stringify(body.split(' ')),
  );
