/** The patterns of a list such as `*.txt, *.{pem,crt}`. A comma inside braces or brackets belongs to its pattern. */
export function splitPatterns(list: string): string[] {
  const patterns = [''];
  let depth = 0;
  for (const character of list) {
    if ('{['.includes(character)) depth++;
    if ('}]'.includes(character) && depth > 0) depth--;
    if (character === ',' && depth === 0) patterns.push('');
    else patterns[patterns.length - 1] += character;
  }
  return patterns.flatMap((pattern) => pattern.trim() || []);
}
