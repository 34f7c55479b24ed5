// What a search means, for the Log and the history alike: every word anywhere, in any case, with quotes for a phrase.

/** A query with more is a pasted text, and is looked for as one phrase. */
const MAX_TERMS = 32;
/** SQLite limits how deeply calls may nest. */
const MAX_FOLDED_LETTERS = 200;

/** For searches that ignore case. A final sigma is the one letter whose lower case depends on its neighbours. */
export const fold = (text: string): string => text.toLowerCase().replaceAll('ς', 'σ');

/**
 * The words and phrases of a query, folded. Each is a part of the query, so whatever holds the whole query is found. A quotation
 * mark that does not enclose a phrase is a character like any other.
 */
export function searchTerms(query: string): string[] {
  const found = [...fold(query).matchAll(/["“]([^"“”]+)["”](?=\s|$)|\S+/g)].map(([word, phrase]) => phrase ?? word);
  const terms = [...new Set(found)];
  return terms.length > MAX_TERMS ? [fold(query).trim()] : terms;
}

/**
 * SQL for a text in lower case, as far as that matters for finding `term` in it. SQLite's `lower` knows only ASCII, so the
 * term's other letters are replaced one by one. Being letters, they need no escaping.
 */
export function foldedSql(text: string, term: string): string {
  const letters = [...new Set(term)].filter((letter) => letter > '\x7f' && /\p{L}/u.test(letter)).sort();
  const pairs = letters.flatMap((letter) =>
    [letter.toUpperCase(), ...(letter === 'σ' ? ['ς'] : letter === 'ß' ? ['ẞ'] : [])]
      .filter((other) => other !== letter && fold(other) === letter)
      .map((other) => `'${other}', '${letter}'`),
  );
  return `lower(${pairs.slice(0, MAX_FOLDED_LETTERS).reduce((sql, pair) => `replace(${sql}, ${pair})`, text)})`;
}
