import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash';
import { combine, expandBraces } from '../braces';
import { ANY, DEEP, isLiteral, markWildcards, ONE, SET, SOME, STAR, UNKNOWN } from '../marks';
import { childOf, parentOf } from '../paths';
import type { Reader } from '../reader';
import type { Scope } from '../scope';
import { matchesText } from '../wildcard';

export interface Expander {
  reader: Reader;
  scope: Scope;
  /** Reads a substitution and returns what it prints. */
  substitute(script: ParsedScript | undefined): string;
  /** Reads the substitutions inside a node whose own value does not matter. */
  visit(node: SyntaxNode): void;
}

/** Where an unquoted expansion splits a word. */
const BREAK = '\uFDD8';
const NEVER_EMPTY = /^(?:[$!?#]|RANDOM|SECONDS|PPID|BASHPID|E?UID|EPOCHSECONDS|HOSTNAME|LINENO)$/;
const MAX_TRIMMED_LENGTH = 512;

function valuesOf(name: string, { scope }: Expander): readonly string[] | undefined {
  if (name === '@' || name === '*') return scope.positional?.slice(1);
  if (/^\d+$/.test(name)) return scope.positional && [scope.positional[Number(name)] ?? ''];
  return scope.get(name) ?? (NEVER_EMPTY.test(name) ? [SOME] : undefined);
}

/** `${value%pattern}` and its three relatives. */
function trim(value: string, operator: string, pattern: string): string {
  if (value.length > MAX_TRIMMED_LENGTH || pattern.length > MAX_TRIMMED_LENGTH) return UNKNOWN;
  const isSuffix = operator[0] === '%';
  for (let step = 0; step <= value.length; step++) {
    const cut = isSuffix === (operator.length === 1) ? value.length - step : step;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matchesText(pattern, isSuffix ? tail : head)) return isSuffix ? head : tail;
  }
  return value;
}

function parameter(part: ParameterExpansionPart, expander: Expander): readonly string[] {
  const { operation, index, prefix } = part;
  if (index) expander.visit(index);
  const all = prefix ? [prefix === '#' ? SOME : UNKNOWN] : valuesOf(part.parameter, expander);
  const values = index && all && /^\d+$/.test(index.value) ? [all[Number(index.value)] ?? ''] : all;
  if (!operation) return values ?? [UNKNOWN];
  if (operation.type === 'Default') {
    const operand = expandValue(operation.operand, expander);
    const isSet = values?.some((value) => value !== '');
    if (operation.operator.endsWith('?')) return values ?? [UNKNOWN];
    if (operation.operator.endsWith('+')) return isSet === false ? [''] : operand;
    if (isSet) return values as readonly string[];
    if (operation.operator.endsWith('=')) expander.scope.set(part.parameter, operand);
    return operand;
  }
  if (operation.type === 'Remove' && values) {
    const pattern = markWildcards(expandValue(operation.operand, expander).join('')).replaceAll(STAR, ANY);
    expander.reader.spend(values.length * MAX_TRIMMED_LENGTH);
    return values.map((value) => trim(value, operation.operator, pattern));
  }
  expander.visit(operation);
  if (operation.type !== 'Replace' || !values?.every(isLiteral)) return [UNKNOWN];
  const { pattern, replacement, operator } = operation;
  if (pattern.parts || replacement.parts || operator.length > 1 || /[*?[]/.test(pattern.value)) return [SOME];
  return values.map((value) => value.replace(pattern.value, () => replacement.value));
}

function expandPart(part: WordPart, expander: Expander, splits: boolean): readonly string[] {
  const split = (values: readonly string[]): readonly string[] =>
    splits ? values.map((value) => value.replace(/\s+/g, BREAK).replaceAll('*', STAR)) : values;
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, expander, false);
    case 'Glob':
      if (part.kind === 'bracket') return [SET + part.value.slice(1)];
      return [part.kind === 'question' ? ONE : part.text === '**' ? DEEP : STAR];
    case 'ExtendedGlob':
      expander.visit(part);
      // zsh reads *(.) as every name with a qualifier.
      return part.operator === '@' ? part.pattern.split('|').map((choice) => markWildcards(choice, STAR)) : [STAR];
    case 'BraceExpansion': {
      const bodies = part.parts ? expandParts(part.parts, expander, false).map((body) => `{${body}}`) : [part.text];
      const choices = bodies.flatMap((body) => expandBraces(body) ?? [UNKNOWN]);
      return choices.map((choice) => markWildcards(choice, STAR));
    }
    case 'SimpleExpansion':
      return split(valuesOf(part.text.slice(1), expander) ?? [UNKNOWN]);
    case 'ParameterExpansion':
      return split(parameter(part, expander));
    case 'CommandExpansion':
      return split([expander.substitute(part.script).trimEnd()]);
    case 'ProcessSubstitution': {
      const pipe = `/dev/fd/${expander.reader.files.size + 10}`;
      expander.reader.files.set(pipe, expander.substitute(part.script));
      return [pipe];
    }
    case 'ArithmeticExpansion':
      expander.visit(part);
      return [SOME];
  }
}

export function expandParts(parts: readonly WordPart[], expander: Expander, splits: boolean): string[] {
  let results = [''];
  for (const part of parts) {
    const values = expandPart(part, expander, splits);
    expander.reader.spend(values.reduce((sum, value) => sum + value.length + 1, 0) * results.length);
    results = combine(results, values) ?? [UNKNOWN];
  }
  return results;
}

function expandTilde(value: string, { scope, reader }: Expander): string {
  return value.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
    const name = user === '' ? 'HOME' : user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : undefined;
    if (name) return scope.get(name)?.[0] ?? UNKNOWN;
    if (user === scope.get('USER')?.[0]) return reader.context.home;
    return user === 'root' ? '/root' : childOf(parentOf(reader.context.home), user);
  });
}

function expand(word: Word, expander: Expander, splits: boolean): string[] {
  if (!word.parts) expander.reader.spend(word.value.length);
  const values = word.parts ? expandParts(word.parts, expander, splits) : [word.value];
  return /^\{?~/.test(word.text) ? values.map((value) => expandTilde(value, expander)) : values;
}

/** The right side of an assignment, which is not split. */
export const expandValue = (word: Word, expander: Expander): string[] => expand(word, expander, false);

/** The arguments that a word becomes. */
export function expandWord(word: Word, expander: Expander): string[] {
  const values = expand(word, expander, true);
  if (!word.parts) return values;
  const isQuoted = /["']/.test(word.text);
  return values.flatMap((value) => (value === '' && isQuoted ? [''] : value.split(BREAK).filter(Boolean)));
}
