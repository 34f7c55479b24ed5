// The content of a Bash rule.

export interface CommandPattern {
  /** The text before the first wildcard, or all of it. */
  start: string;
  isExact: boolean;
  matches(command: string): boolean;
}

const squeezed = (text: string): string => text.replace(/[ \t]+/g, ' ');

/** Whether the text is these pieces with anything between them. No regex, so that many stars cannot make it slow. */
export function fitsPieces(pieces: string[], text: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1) return text === first;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length;
}

export function commandPattern(content: string): CommandPattern {
  const written = content.trim();
  // In the older form `npm test:*`, all that precedes the colon is literal.
  const pieces = written.endsWith(':*')
    ? [`${squeezed(written.slice(0, -2))} `, '']
    : squeezed(written).split(/(?<!\\)\*/);
  if (pieces.length === 1) return { start: written, isExact: true, matches: (command) => command === written };
  const literal = pieces.map((piece) => piece.replaceAll('\\*', '*'));
  const [start = ''] = literal;
  const bare = literal.length === 2 && literal[1] === '' && start.endsWith(' ') ? start.slice(0, -1) : undefined;
  const [firstWord = ''] = start.split(' ');
  return {
    start,
    isExact: false,
    matches: (command) =>
      command.startsWith(firstWord) && (squeezed(command) === bare || fitsPieces(literal, squeezed(command))),
  };
}
