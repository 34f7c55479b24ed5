import { withoutComments } from './hook-code';
import type { ScriptLanguage } from './hook-reading';
import type { Run } from './shell-facts';

/** How a command line or a script seems to answer the client. Read from its text, without its comments. */
export interface ExitBehaviour {
  exitsOne: boolean;
  /** It prints that it blocks, and then exits 1. */
  meansToBlock: boolean;
  /** The offsets of the 1s that would have to be 2s. */
  refusalsAt: number[];
  exitsTwo: boolean;
  /** It exits with a variable, and something is set to 2. */
  mayExitTwo: boolean;
  /** It prints some decision. */
  decides: boolean;
  /** The decision is to block, deny or ask. */
  refuses: boolean;
}

/** Their arguments are words to print or to look for, never code. */
const TAKES_TEXT = /^(?:echo|printf|[ef]?grep|rg|sed|say|logger|notify-send)$/;
const EXIT_ONE = /(?<!\bcd [^\n;&|]{1,200}\|\| {0,3})\bexit(?:[ (]+|Code ?= ?)1\b/g;
const PRINTS_BLOCK =
  /\b(?:echo|printf?|puts|console\.\w+|write|Write-\w+)\b[^\n]{0,300}?(?:\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|forbid\w*|not allowed|protected|reject\w*)\b|禁止|拒绝|阻止)/i;
/** Exit code 1 is the right way to say that a program is missing. */
export const LOOKS_FOR_PROGRAM = /\b(?:command -v|which|hash)\s/;
/** How far before an exit its message may be. */
const MESSAGE_REACH = 600;
/** More than a person writes, and few enough for a generated script to be read quickly. */
const MAX_EXITS = 200;

/** `runs` are the text's commands, if it is shell. */
export function exitBehaviourOf(text: string, runs: Run[], language?: ScriptLanguage): ExitBehaviour | undefined {
  if (!/exit|decision|behavior/i.test(text)) return undefined;
  const code = runs
    .flatMap(({ words: [program = '', ...args] }) => (TAKES_TEXT.test(program) ? args : []))
    .filter((word) => word.includes('exit'))
    .slice(0, MAX_EXITS)
    .reduce((rest, word) => rest.replace(word, () => word.replaceAll('exit', '    ')), withoutComments(text, language));
  const ones = [...code.matchAll(EXIT_ONE)].slice(0, MAX_EXITS).map(({ index, 0: exit }, n, all) => ({
    offset: index + exit.length - 1,
    before: code.slice(Math.max(0, index - MESSAGE_REACH, all[n - 1]?.index ?? 0), index),
  }));
  const announced = ones.filter(({ before }) => PRINTS_BLOCK.test(before));
  const refusals = announced.length > 0 ? announced : ones.filter(({ before }) => !LOOKS_FOR_PROGRAM.test(before));
  return {
    exitsOne: ones.length > 0,
    meansToBlock: announced.length > 0,
    refusalsAt: refusals.map(({ offset }) => offset),
    exitsTwo: /\bexit(?:[ (]+|Code ?= ?)2\b/.test(code),
    mayExitTwo: /\bexit(?: +"?\$|\((?!\d))/.test(code) && /(?:[=?]|\breturn) ?2\b/.test(code),
    decides: /permissionDecision|\bdecision\W{0,3}:/.test(code),
    refuses: /(?:permissionDecision|\bdecision|\bbehavior)[\\"'\]\s]{0,4}[:=][\\"'\s]{0,4}(?:block|deny|ask)\b/.test(
      code,
    ),
  };
}
