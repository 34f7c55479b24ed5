// The checks that the client makes on the folders and files that a command names.
import type { CommandParts, Part, PartWord } from './command-parts';
import { isOnFiles, type Ledger } from './ledger';
import { below, resolvePath, ruleForm, toPosix } from './paths';
import { FILE_PROGRAMS, OTHER_READERS, OTHER_WRITERS, strip } from './programs';
import type { Cause, Span } from './types';

/** Another user's home, a device, or a step back out of what may be a symlink. */
const ODD_PATH = /^~[^/]|^\/dev\/|[^./]\/\.\.(?:\/|$)/;

interface Access {
  word: PartWord;
  span: Span;
  writes: boolean;
  isRedirect?: boolean;
  /** False where the client may not take the word for a path. */
  isCertain: boolean;
}

const spanOf = ({ from, to }: Span): Span => ({ from, to });
const isGit = ({ value }: PartWord): boolean => value === 'git';
const programOf = (part: Part): string => strip(part).words[0]?.value ?? '';

function accessesOf(part: Part): Access[] {
  // Behind an assignment or a wrapper that is not stripped, the client may still find the program.
  const isFileProgram = ({ value }: PartWord): boolean =>
    FILE_PROGRAMS.has(value) || OTHER_READERS.has(value) || OTHER_WRITERS.has(value);
  const { words } = strip(part);
  const isWrapped = /=|^(?:env|sudo|timeout|nice|stdbuf)$/.test(words[0]?.value ?? '');
  const at = isWrapped ? words.findIndex(isFileProgram) : 0;
  const [name, ...args] = at < 0 ? [] : words.slice(at);
  if (!name || !isFileProgram(name)) return [];
  const known = FILE_PROGRAMS.get(name.value);
  const line = args.map(({ value }) => ` ${value.replace(/\s/g, '_') || '_'}`).join('');
  const isPlain = at === 0 && known?.plain.test(line) === true;
  const writes = known?.writes ?? (OTHER_WRITERS.has(name.value) || (name.value === 'sed' && /\s-\w*i/.test(line)));
  const isOperand = ({ value }: PartWord, index: number): boolean =>
    !value.startsWith('-') && !(/^\d+$/.test(value) && /^-[ncABC]$/.test(args[index - 1]?.value ?? ''));
  const operands = isPlain ? args.filter(isOperand).slice(known?.skips) : args;
  return operands.map((word) => ({ word, span: spanOf(word), writes, isCertain: isPlain && word.isLiteral }));
}

function checkAccess(ledger: Ledger, access: Access, cwd: string, hasCd: boolean, isAllAllowed: boolean): void {
  const { word, span, writes, isRedirect } = access;
  const { place, rules } = ledger;
  const path = resolvePath(word.value.replace(/^-[\w-]+=/, ''), cwd, place.home);
  const [tool, about] = [writes ? 'Edit' : 'Read', { subject: ledger.shown(path), span }];
  // After a cd the client tries the path from both folders.
  const paths = hasCd ? [path, resolvePath(word.value, place.cwd, place.home)] : [path];
  const isInside = paths.every((each) => ledger.isInWorkingFolders(each));
  const isCertain = access.isCertain && !hasCd && !ODD_PATH.test(word.value);
  const denial = isCertain ? ledger.find('deny', ledger.onPath(path, tool)) : undefined;
  if (denial) ledger.denials.push({ ...about, kind: 'deny-rule', rule: denial });
  for (const each of paths) ledger.suspect(ledger.onPath(each, 'Read', 'Edit'));
  // A folder, a wildcard or a variable may stand for a file that a rule names.
  if (!word.isLiteral || (writes && !isRedirect))
    ledger.suspect(({ rule }) => rule.tool === tool && (!word.isLiteral || !rule.content));
  if (!isCertain) {
    const asks = ledger.asks.length;
    ledger.inspect(path, writes);
    const isOpen = !word.isLiteral && (writes || /[$`]|\.\./.test(word.text)) && !word.text.startsWith('"$(cat <<');
    ledger.doubtAsks(asks);
    ledger.mayAsk ||= !isInside || ODD_PATH.test(word.value) || isOpen || isRedirect === true || (writes && hasCd);
    return;
  }
  ledger.inspect(path, writes, about);
  // Removing a working folder, or one above it, is always asked about.
  if (writes && below(path, toPosix(place.root)) !== undefined) ledger.mayAsk = true;
  const needsRule = !isInside || (isRedirect && writes && rules.mode !== 'acceptEdits');
  if (isAllAllowed || !needsRule) return;
  const tools = writes ? ['Edit'] : ['Read', 'Edit'];
  if (ledger.find('allow', ledger.onPath(path, ...tools))) return;
  if (rules.allow.some(({ rule }) => tools.includes(rule.tool) && !rule.content)) ledger.mayAsk = true;
  else {
    const need = { tool, text: ruleForm(path, place) };
    ledger.asks.push({ ...about, kind: isRedirect && writes ? 'redirection' : 'outside', need });
  }
}

/** `isAllAllowed`: a bare Bash rule applies, which leaves only deny rules and protected paths. */
export function checkPaths(ledger: Ledger, { parts, redirects }: CommandParts, isAllAllowed: boolean): void {
  const { place } = ledger;
  const ask = (kind: Cause['kind'], span: Span, subject?: string): unknown =>
    isAllAllowed || ledger.asks.push({ kind, span: spanOf(span), subject });
  const moves = parts.filter((part) => programOf(part) === 'cd');
  const [move] = moves;
  const [, target, ...more] = move ? strip(move).words : [];
  const isPlainMove = moves.length === 1 && target?.isLiteral && !target.value.startsWith('-') && more.length === 0;
  const folder = isPlainMove ? resolvePath(target.value, place.cwd, place.home) : toPosix(place.cwd);
  const hasMoved = move !== undefined && (!isPlainMove || folder !== toPosix(place.cwd));
  const accesses: Access[] = [
    ...parts.flatMap(accessesOf),
    ...redirects.map((it) => ({
      word: it.target,
      span: spanOf(it),
      writes: it.writes,
      isRedirect: true,
      isCertain: true,
    })),
  ];
  if (move && !isPlainMove) {
    ledger.mayAsk = true;
    ledger.suspect(isOnFiles);
    const isRelative = (part: Part): boolean => /^\w/.test(part.words[1]?.text ?? '');
    if (moves.length > 1 && moves.every(isRelative)) ask('cd-twice', moves[1] as Part);
  } else if (move && hasMoved) {
    ledger.suspect(ledger.onPath(folder, 'Read'));
    ledger.inspect(folder, false);
    const isRelative = ({ word }: Access): boolean => !/^[/~]/.test(word.value);
    const isWriteAfter = (it: Access): boolean => it.writes && it.isCertain && isRelative(it) && it.span.from > move.to;
    if (parts.some((part) => programOf(part) === 'git')) ask('cd-git', move);
    else if (accesses.some(isWriteAfter) && ledger.rules.mode !== 'acceptEdits' && !/^[/~]/.test(target?.value ?? ''))
      ask('cd-write', move);
    else if (!ledger.isInWorkingFolders(folder)) {
      const isReadable = ledger.rules.allow.some(
        (it) => ledger.onPath(folder, 'Read', 'Edit')(it) || (it.rule.tool === 'Read' && !it.rule.content),
      );
      if (isReadable) ledger.mayAsk = true;
      else ask('outside', move, ledger.shown(folder));
    }
    ledger.mayAsk ||=
      accesses.some(({ writes }) => writes) || (!isAllAllowed && parts.some(({ words }) => words.some(isGit)));
  }
  // Even a cd that goes nowhere keeps the client from telling which file a rule is about.
  if (move && accesses.length > 0) ledger.mayAsk ||= [...ledger.rules.deny, ...ledger.rules.ask].some(isOnFiles);
  for (const access of accesses)
    checkAccess(
      ledger,
      access,
      move && access.span.from > move.to ? folder : place.cwd,
      move !== undefined,
      isAllAllowed,
    );
}
