import type { ScriptLanguage } from './hook-reading';
import type { Run } from './shell-facts';

/** How a command line or a script seems to answer the client. Read from its text, without its comments. */
export interface ExitBehaviour {
  exitsOne: boolean;
  /** It prints that it blocks, and then exits 1. */
  meansToBlock: boolean;
  exitsTwo: boolean;
  /** It exits with a variable, and something is set to 2. */
  mayExitTwo: boolean;
  /** It prints some decision. */
  decides: boolean;
  /** The decision is to block, deny or ask. */
  refuses: boolean;
}

const STRINGS = String.raw`'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\\.`;
/** Strings come first, so that a `#` or `//` inside one stays. A docstring counts as a comment. */
const HASH_COMMENTS = new RegExp(String.raw`(^[ \t]*"""[^]*?"""|(?<!\S)#.*)|${STRINGS}`, 'gm');
const SLASH_COMMENTS = new RegExp(String.raw`((?<!\S)\/\/.*|(?<!\S)\/\*[^]*?(?:\*\/|(?![^])))|${STRINGS}`, 'gm');

/** Their arguments are words to print or to look for, never code. */
const TAKES_TEXT = /^(?:echo|printf|[ef]?grep|rg|sed|say|logger|notify-send)$/;
const EXIT_ONE = /(?<!\bcd [^\n;&|]{1,200}\|\| {0,3})\bexit(?:[ (]+|Code ?= ?)1\b/g;
const PRINTS_BLOCK =
  /\b(?:echo|printf?|puts|console\.\w+|write|Write-\w+)\b[^\n]{0,300}?(?:\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|forbid\w*|not allowed|protected|reject\w*)\b|禁止|拒绝|阻止)/i;
/** How far before an exit its message may be. */
const MESSAGE_REACH = 600;
/** More than a person writes, and few enough for a generated script to be read quickly. */
const MAX_EXITS = 200;

function codeOf(text: string, language: ScriptLanguage | undefined): string {
  if (!/#|\/[/*]|"""/.test(text)) return text;
  const comments = language === 'node' ? SLASH_COMMENTS : HASH_COMMENTS;
  return text.replace(comments, (whole, comment?: string) => (comment === undefined ? whole : ''));
}

/** `runs` are the text's commands, if it is shell. */
export function exitBehaviourOf(text: string, runs: Run[], language?: ScriptLanguage): ExitBehaviour | undefined {
  if (!/exit|decision|behavior/i.test(text)) return undefined;
  const code = runs
    .flatMap(({ words: [program = '', ...args] }) => (TAKES_TEXT.test(program) ? args : []))
    .filter((word) => word.includes('exit'))
    .slice(0, MAX_EXITS)
    .reduce((rest, word) => rest.replace(word, () => word.replaceAll('exit', '')), codeOf(text, language));
  const ones = [...code.matchAll(EXIT_ONE)]
    .slice(0, MAX_EXITS)
    .map(({ index }) => code.slice(Math.max(0, index - MESSAGE_REACH), index));
  return {
    exitsOne: ones.length > 0,
    meansToBlock: ones.some((before) => PRINTS_BLOCK.test(before)),
    exitsTwo: /\bexit(?:[ (]+|Code ?= ?)2\b/.test(code),
    mayExitTwo: /\bexit(?: +"?\$|\((?!\d))/.test(code) && /(?:[=?]|\breturn) ?2\b/.test(code),
    decides: /permissionDecision|\bdecision\W{0,3}:/.test(code),
    refuses: /(?:permissionDecision|\bdecision|\bbehavior)[\\"'\]\s]{0,4}[:=][\\"'\s]{0,4}(?:block|deny|ask)\b/.test(
      code,
    ),
  };
}
