import { type Part, type PartWord, splitCommand } from './command-parts';
import { checkPaths } from './command-paths';
import type { Ledger } from './ledger';
import { matchesTool, patternOf } from './matching';
import { RISKY_OPTIONS, readOnlyness, SHELL_BUILTINS, strip } from './programs';
import type { Cause, PlacedRule } from './types';

/** What the client looks through for a deny or an ask rule, besides what it strips for an allow rule. */
const SEEN_THROUGH = /^(?:(?:\w+=\S*|env|sudo|xargs) )+/;
const MAX_SUSPECTED_WORDS = 12;
const EDITING_PROGRAMS = ['mkdir', 'touch', 'rm', 'rmdir', 'mv', 'cp', 'sed', 'tee'];

const onCommand =
  (texts: string[], wildcardsOnly = false) =>
  ({ rule }: PlacedRule): boolean =>
    rule.tool === 'Bash' &&
    rule.content !== undefined &&
    !(wildcardsOnly && patternOf(rule).isExact) &&
    texts.some(patternOf(rule).matches);

const valuesOf = (words: PartWord[]): string => words.map(({ value }) => value).join(' ');
const withoutFolder = (line: string): string => line.replace(/^\S*\//, '');
const textOf = (source: string, words: PartWord[]): string => source.slice(words[0]?.from, words.at(-1)?.to);

function restrictPart(ledger: Ledger, source: string, part: Part, isCertain: boolean): void {
  const { words } = strip(part);
  const subject = textOf(source, part.words);
  const plain = valuesOf(words).replace(SEEN_THROUGH, '');
  const test = onCommand([subject, textOf(source, words), plain, withoutFolder(plain)]);
  if (isCertain) ledger.restrict(test, { subject, span: { from: part.from, to: part.to } });
  else ledger.suspect(test);
  const tails = part.words.slice(0, MAX_SUSPECTED_WORDS).map((_, at) => withoutFolder(valuesOf(part.words.slice(at))));
  ledger.suspect(onCommand(tails));
}

function allowPart(ledger: Ledger, source: string, part: Part): void {
  const { words, isUncertain } = strip(part);
  const text = textOf(source, words);
  const [program = '', next] = words.map(({ value }) => value);
  const span = { from: words[0]?.from ?? part.from, to: part.to };
  const cause: Cause = { kind: 'no-rule', subject: text, span, need: { tool: 'Bash', text } };
  const rule =
    ledger.find('allow', onCommand([textOf(source, part.words), text])) ??
    (program === 'xargs' && next?.startsWith('-') === false
      ? ledger.find('allow', onCommand([textOf(source, words.slice(1))], true))
      : undefined);
  if (rule) {
    const hasExactRule = ledger.rules.allow.some((it) => it.rule.content === text);
    const isRisky = RISKY_OPTIONS.test(valuesOf(words));
    if (isRisky && !hasExactRule && program === 'find') ledger.asks.push({ kind: 'options', subject: text, span });
    const isScript = program === 'sed' && !/^sed (?:-i )?(?:s\/\w*\/\w*\/g?|-n \d+(?:,\d+)?p) /.test(valuesOf(words));
    ledger.mayAsk ||= isRisky || isScript || SHELL_BUILTINS.has(program) || !words[0]?.isLiteral;
    return;
  }
  const readOnly = readOnlyness(words);
  const isBare = words.length === part.words.length && !part.isEnclosed;
  if (readOnly === 'yes' && isBare) return;
  const mayRun =
    readOnly !== 'no' ||
    isUncertain ||
    (ledger.rules.mode === 'acceptEdits' && EDITING_PROGRAMS.includes(program)) ||
    // With its quotes taken off, or with only some of its wrappers.
    ledger.rules.allow.some(onCommand([valuesOf(words)], true)) ||
    (!isBare && ledger.rules.allow.some(onCommand([textOf(source, part.words.slice(part.assignments))])));
  (mayRun ? ledger.doubts : ledger.asks).push(cause);
}

export function judgeCommand(ledger: Ledger, source: string): void {
  const split = splitCommand(source);
  const { parts, obstacles, isUnusual } = split;
  const line = source.trim();
  const isWhole = (rule: PlacedRule): boolean => onCommand([line])(rule) && patternOf(rule.rule).isExact;
  ledger.restrict(isWhole, { subject: line });
  ledger.suspect(onCommand([line]));
  for (const part of parts) restrictPart(ledger, source, part, !isUnusual);
  if (isUnusual) {
    // Some of its commands or paths may have been missed.
    ledger.mayAsk = true;
    ledger.suspect(({ rule }) =>
      rule.tool === 'Bash'
        ? source.includes(patternOf(rule).start.split(' ')[0] ?? '')
        : /^(?:Read|Edit)$/.test(rule.tool),
    );
  }

  const isAllAllowed = ledger.find('allow', ({ rule }) => matchesTool(rule, 'Bash')) !== undefined;
  const [asks, denials] = [ledger.asks.length, ledger.denials.length];
  checkPaths(ledger, split, isAllAllowed);
  // The client does not get as far as the paths of a line that it cannot read.
  if (obstacles.length > 0 || isUnusual) {
    ledger.doubtDenials(denials);
    if (isAllAllowed) ledger.doubtAsks(asks);
  }
  if (isAllAllowed) {
    const mayTouchFiles = ({ words }: Part): boolean => words.some(({ value }) => /^(?:rm|rmdir)$/.test(value));
    if (obstacles.length > 0) ledger.mayAsk ||= parts.some(mayTouchFiles);
    // Oddly, a read-only command in the background is asked about, and others are not.
    if (obstacles.some(({ kind }) => kind === 'background'))
      ledger.mayAsk ||= parts.some((part) => readOnlyness(strip(part).words) !== 'no');
    return;
  }

  if (ledger.find('allow', isWhole))
    ledger.mayAsk ||= obstacles.length > 0 || (parts.length > 1 && /\bcd\b/.test(line));
  else {
    ledger.asks.splice(asks, 0, ...obstacles);
    for (const part of parts) allowPart(ledger, source, part);
  }
  if (!ledger.rules.isSandboxed) return;
  ledger.doubts.push(...ledger.asks.splice(asks));
}
