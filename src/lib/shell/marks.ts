/**
 * An expanded word is a plain string in which Unicode noncharacters stand for what is not literal text. Words can
 * then be joined, split, stored in variables and parsed again as a script without losing that knowledge.
 */

/** The shell's `*`, which skips a leading dot. */
export const STAR = '\uFDD0';
export const ONE = '\uFDD1';
/** Opens a bracket expression, which runs to the next `]`. */
export const SET = '\uFDD2';
/** A whole segment that stands for any number of folders. */
export const DEEP = '\uFDD3';
/** The `*` of `find` and of rules, which takes a leading dot too. */
export const ANY = '\uFDD4';
/** Names chosen at run time: never empty, and never outside their folder. */
export const SOME = '\uFDD5';
/** Any text, or none. */
export const UNKNOWN = '\uFDD6';
/** Text fetched from the network. */
export const DOWNLOAD = '\uFDD7';

const MARKS = /[\uFDD0-\uFDD7]/g;
const SPELLINGS = ['*', '?', '[', '**', '*', '…', '…', '…'];

export const firstMark = (word: string): number => word.search(MARKS);
export const isLiteral = (word: string): boolean => firstMark(word) < 0;
export const isUnknown = (word: string): boolean => /[\uFDD6\uFDD7]/.test(word);
/** Literal text and wildcards only: the file system can say what it names. */
export const isResolved = (word: string): boolean => !/[\uFDD5-\uFDD7]/.test(word);

/** Keeps input from holding the noncharacters that serve as marks. */
export const withoutMarks = (text: string): string => text.replace(MARKS, '\uFFFD');

/** As a person would write it. */
export function spell(word: string): string {
  return word.replace(MARKS, (mark) => SPELLINGS[mark.charCodeAt(0) - STAR.charCodeAt(0)] as string);
}

/** Turns the wildcards of a pattern into marks. A backslash keeps the next character literal. */
export function markWildcards(pattern: string, star: string = ANY): string {
  return pattern.replace(/\\(.)|(?<=^|\/)\*\*(?=\/|$)|\*+|\?|\[(?=[^\]/]{1,64}\])/gs, (found, escaped?: string) => {
    if (escaped !== undefined) return escaped;
    if (found === '**' && pattern.includes('/')) return DEEP;
    return found === '?' ? ONE : found === '[' ? SET : star;
  });
}

export const escapeWildcards = (text: string): string => text.replace(/[\\*?[{]/g, '\\$&');

/** In the syntax of glob libraries, with literal punctuation escaped. */
export function toGlob(word: string): string {
  return spell(word.replace(/\uFDD2[^\]]*\]|[\\*?[\]{}()!+@|]/g, (found) => (found[0] === SET ? found : `\\${found}`)));
}

/** What is left without the wildcards and the unknown parts. */
export const literalText = (word: string): string => word.replace(/\uFDD2[^\]]*\]/g, '').replace(MARKS, '');

/** `*`, `**`, `.*` or `.[!.]*`: a segment that takes whatever is there. */
export const isEverything = (segment: string): boolean =>
  /^\.?(?:\uFDD2[!^]\.\]|\uFDD1*)[\uFDD0\uFDD3\uFDD4]+(?:\.\uFDD0)?$/.test(segment);

/** The longest stretch of literal text, which every match must contain. */
export function longestLiteral(pattern: string): string {
  return pattern
    .split(/\uFDD2[^\]]*\]|[/\uFDD0-\uFDD7]/)
    .reduce((best, run) => (run.length > best.length ? run : best));
}

/** For a list of names of which a filter or a condition lets only some through. */
export const someOf = (names: string): string => names.replace(/(?<=^|\/)[\uFDD0\uFDD4](?=\/?$)/gm, SOME);
