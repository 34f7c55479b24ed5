import { expandBraces } from '../../lib/shell/braces';
import { ANY, DEEP, firstMark, isLiteral, longestLiteral, markWildcards, withoutMarks } from '../../lib/shell/marks';
import { isOneOf } from '../../lib/shell/options';
import { withSlashes } from '../../lib/shell/paths';
import type { Run } from '../../lib/shell/types';
import { matchesText } from '../../lib/shell/wildcard';
import { Problem } from '../../lib/text/problem';
import { MAX_PATTERN_LENGTH } from './settings';

/** Patterns have wildcards and braces but no regular expressions, so none can take more than quadratic time. */

const MAX_CHOICES = 64;
/** Longer arguments are file contents and scripts, which no wildcard is tried on. */
const MAX_MATCHED_WORD = 4_096;

export const matchesWord = (pattern: string, word: string): boolean =>
  pattern === ANY || (word.length <= MAX_MATCHED_WORD && matchesText(pattern, word));

export function checkPattern(pattern: string): void {
  if (pattern.trim() === '') throw new Problem('The pattern is empty.', '模式为空。');
  if (pattern.length > MAX_PATTERN_LENGTH) {
    throw new Problem(
      `A pattern can have at most ${MAX_PATTERN_LENGTH} characters.`,
      `模式最多 ${MAX_PATTERN_LENGTH} 个字符。`,
    );
  }
  if (/\p{Cc}/u.test(pattern) || withoutMarks(pattern) !== pattern) {
    throw new Problem('A pattern is one line, with no control characters.', '模式只能有一行，且不能包含控制字符。');
  }
}

function choicesOf(text: string): string[] {
  const braces = text.replace(/\\./g, '');
  if (braces.split('{').length !== braces.split('}').length) {
    throw new Problem(
      'A brace is not closed. Write \\{ for a literal one.',
      '花括号没有配对。字面的花括号请写作 \\{。',
    );
  }
  const choices = expandBraces(text);
  if (!choices || choices.length > MAX_CHOICES || !choices.every(isLiteral)) {
    throw new Problem(`Braces can give at most ${MAX_CHOICES} choices.`, `花括号最多展开为 ${MAX_CHOICES} 项。`);
  }
  return choices;
}

export interface PathPattern {
  /** `anywhere` is a name at any depth, as in .gitignore. */
  base: 'anywhere' | 'project' | 'home' | 'absolute';
  /** Relative to the base, with wildcards written as in lib/shell/marks.ts. */
  path: string;
  /** Text that every match contains, in lower case: a quick way to rule most paths out. */
  clue: string;
}

/**
 * Text that every matching path contains. It is taken after the first wildcard, since a symlink may replace what is
 * before.
 */
function clueOf(marked: string): string {
  const clue = longestLiteral(marked.slice(Math.max(0, firstMark(marked))));
  return /^[ -~]*$/.test(clue) && !marked.includes('..') ? clue.toLowerCase() : '';
}

/** On Windows a backslash separates folders, unless it keeps a bracket or a brace literal among forward slashes. */
function withSeparators(pattern: string): string {
  if (process.platform !== 'win32' && withSlashes(pattern) === pattern) return pattern;
  return pattern.replace(pattern.includes('/') ? /\\(?![[{])/g : /\\/g, '/');
}

export function compilePath(given: string): PathPattern[] {
  checkPattern(given);
  // A path with spaces is often typed or pasted as a shell would want it.
  const pattern = withSeparators(given.trim().replace(/(?<=^|\/)(["'])(.+?)\1(?=\/|$)/g, '$2'));
  if (/^[!^]|\.\*[$/]|\\\.|\$$/.test(pattern)) {
    throw new Problem(
      'Write a path or a glob such as secrets/*.json. Regular expressions and ! do not work here; add an exception to leave a file out.',
      '请填写路径或通配符，例如 secrets/*.json。这里不支持正则表达式和 !；要排除文件，请添加例外。',
    );
  }
  const text = pattern
    .replace(/^(?:\$(?:HOME\b|\{HOME\}|env:USERPROFILE)|%USERPROFILE%)/i, '~')
    .replace(/^\$\{?(?:CLAUDE_PROJECT_DIR|PWD)\}?(?=\/)/, '.');
  return choicesOf(text).flatMap((choice) => {
    const trimmed = choice.replace(/(?<=.)\/(?:\*\*)?$/, '');
    const isAnywhere = !/^(?:~|\.\.?|[a-z]:)$|\//i.test(choice.replace(/(?<=.)\/$/, '')) || trimmed.startsWith('**/');
    const isAbsolute = /^(?:[a-z]:)?\/|^[a-z]:$/i.test(trimmed);
    const base = isAnywhere ? 'anywhere' : /^~(?:\/|$)/.test(trimmed) ? 'home' : isAbsolute ? 'absolute' : 'project';
    const path = trimmed.replace(/^\*\*\//, '').replace(/^~(?=\/|$)/, '.');
    // `app/[id]` may be a set or a real name.
    const readings = new Set([markWildcards(path), markWildcards(path.replace(/(?<!\\)\[/g, '\\['))]);
    return [...readings].map((marked): PathPattern => ({ base, path: marked, clue: clueOf(marked) }));
  });
}

/** Each word is a list of alternatives, with wildcards written as in lib/shell/marks.ts. */
export interface CommandPattern {
  programs: string[];
  operands: string[][];
  options: string[][];
}

export function compileCommand(pattern: string): CommandPattern {
  checkPattern(pattern);
  const unquoted = pattern.replace(/"[^"]*"|'[^']*'/g, '');
  if (/["']/.test(unquoted)) throw new Problem('A quote is not closed.', '引号没有闭合。');
  if (/[|;&<>()^]|\.[*+](?: |$)|\\[sbwd]/.test(unquoted)) {
    throw new Problem(
      'Write one program and its arguments, such as "npm publish". * and {a,b} work; pipes and regular expressions do not.',
      '请填写一个程序及其参数，例如“npm publish”。可以使用 * 和 {a,b}，不支持管道和正则表达式。',
    );
  }
  const [programs = [], ...words] = Array.from(pattern.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g), ([word]) =>
    word === '**' ? [DEEP] : choicesOf(word.replace(/["']/g, '')).map((choice) => markWildcards(choice)),
  );
  if (programs.some((name) => name[0] === '-' || name === ANY || name === DEEP)) {
    throw new Problem('Start with the name of a program.', '请以程序名开头。');
  }
  const isOption = (choices: string[]): boolean => choices.every((choice) => choice[0] === '-');
  return {
    programs: programs.map((name) =>
      name
        .slice(name.lastIndexOf('/') + 1)
        .toLowerCase()
        .replace(/\.(?:exe|cmd)$/, ''),
    ),
    operands: words.filter((word) => !isOption(word)),
    options: words.filter(isOption),
  };
}

function hasOption(args: readonly string[], option: string): boolean {
  if (/^-[a-z]{1,3}$/i.test(option)) {
    const letters = args.filter((word) => /^-[a-z]{1,4}\d*$/i.test(word)).join('');
    return [...option].every((letter) => letters.includes(letter));
  }
  return args.some((word) => matchesWord(option, word) || (word.startsWith(`${option}=`) && !word.endsWith('=false')));
}

/** Options that take no value in any program. */
export const SWITCHES = '--no-* --quiet --yes --force --debug --verbose --all';

/** Operands match from the first. A word after an option may be that option's value, so it may be passed over. */
function hasOperands(args: readonly string[], operands: readonly string[][]): boolean {
  let reached = new Set([0]);
  for (const [at, word] of args.entries()) {
    if (reached.has(operands.length) || reached.size === 0) break;
    if (word[0] === '-') continue;
    const next = new Set(/^-[^=]*$/.test(args[at - 1] ?? '') && !isOneOf(args[at - 1], SWITCHES) ? reached : []);
    for (const index of reached) {
      const choices = operands[index] ?? [];
      if (choices[0] === DEEP) {
        next.add(index);
        reached.add(index + 1);
      } else if (choices.some((choice) => matchesWord(choice, word))) next.add(index + 1);
    }
    reached = next;
  }
  return [...reached].some((index) => operands.slice(index).every(([choice]) => choice === DEEP));
}

const REHEARSAL = /^(?:--?dry-?run(?!=none|=false).*|--?help|--?what-?if|--preview-only)$/i;

export const isRehearsal = ({ args }: Pick<Run, 'args'>): boolean =>
  args[0] === 'help' || args.some((word) => REHEARSAL.test(word));

/** Options count in any order and in clusters. More arguments may follow. */
export function matchesCommand({ programs, operands, options }: CommandPattern, run: Run): boolean {
  return (
    programs.some((program) => matchesWord(program, run.program)) &&
    options.every((choices) => choices.some((option) => hasOption(run.args, option))) &&
    hasOperands(run.args, operands)
  );
}
