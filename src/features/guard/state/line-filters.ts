import { runInNewContext } from 'node:vm';
import { isLiteral } from '../../../lib/shell/marks';
import { byName, Options } from '../../../lib/shell/options';
import type { Run } from '../../../lib/shell/types';

/** What the usual text filters print for a given input. Where that is in doubt, they give more than the real one would. */

/** Undefined for a use of the program that is not understood. */
type Filter = (lines: string[], args: readonly string[]) => string[] | undefined;

const MAX_MS = 50;
const CLASSES: Record<string, string> = {
  space: '\\s',
  blank: ' \\t',
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '0-9',
};

/** Throws for what JavaScript would read in another way. In the basic syntax, the backslashes are the other way round. */
function regexOf(pattern: string, isExtended: boolean, flags = ''): RegExp {
  const plain = pattern.replace(/\[:(\w+):\]/g, (found, name: string) => CLASSES[name] ?? found);
  if (/\[:|\[\^?\]|\\[^\W\dswbSW]|\\[<>]|\{,|\n/.test(plain)) throw new SyntaxError(pattern);
  const swap = (found: string): string =>
    /^\\[(){}|+?]$/.test(found) ? found.slice(1) : found.length === 1 ? `\\${found}` : found;
  return new RegExp(isExtended ? plain : plain.replace(/\[[^\]]*\]|\\.|[(){}|+?]/g, swap), flags);
}

const grep: Filter = (lines, args) => {
  const options = new Options(args, '-e -m --regexp --max-count');
  if (args.some((word) => /^-/.test(word) && !/^-[EeinhHsvocqlaw]*(?:m\d*)?$|^--(?:color.*|)$/.test(word)))
    return undefined;
  if (options.has('-c -q -l')) return [];
  const patterns = options.has('-e') ? options.values('-e') : options.operands.slice(0, 1);
  const regexes = patterns.map((pattern) => regexOf(pattern, options.has('-E'), options.has('-i') ? 'gi' : 'g'));
  const found = (line: string): string[] => regexes.flatMap((regex) => line.match(regex) ?? []);
  if (options.has('-v')) return options.has('-w') ? lines : lines.filter((line) => found(line).length === 0);
  return options.has('-o') ? lines.flatMap(found) : lines.filter((line) => found(line).length > 0);
};

const SED_COMMAND =
  /\s*(?:\/((?:[^/\\]|\\.)*)\/d|s([/|#,:@])((?:(?!\2)[^\\]|\\.)*)\2((?:(?!\2)[^\\]|\\.)*)\2([gip]*))\s*(?:;|$)/y;

const sed: Filter = (lines, args) => {
  const options = new Options(args, '-e');
  if (args.some((word) => word[0] === '-' && !/^-[nEre]+$/.test(word))) return undefined;
  const script = options.has('-e') ? options.values('-e').join(';') : (options.operands[0] ?? '');
  const printed: string[] = [];
  let current = lines;
  for (SED_COMMAND.lastIndex = 0; SED_COMMAND.lastIndex < script.length; ) {
    const found = SED_COMMAND.exec(script);
    if (!found) return undefined;
    const [, deleted, , pattern = '', replacement = '', flags = ''] = found;
    const regex = regexOf(deleted ?? pattern, options.has('-E -r'), flags.replace('p', ''));
    const text = replacement
      .replaceAll('$', '$$$$')
      .replace(/\\(\d)|\\(.)|&/g, (_, group, plain) => plain ?? `$${group && group !== '0' ? group : '&'}`);
    const isFound = (line: string): boolean => line.search(regex) >= 0;
    if (flags.includes('p')) printed.push(...current.filter(isFound).map((line) => line.replace(regex, text)));
    current =
      deleted === undefined
        ? current.map((line) => line.replace(regex, text))
        : current.filter((line) => !isFound(line));
  }
  return options.has('-n') ? printed : [...printed, ...current];
};

const cut: Filter = (lines, args) => {
  const options = new Options(args, '-d -f -c -b');
  const [, first, open] = /^(\d+)(-)?$/.exec(options.value('-f') ?? '') ?? [];
  const separator = options.value('-d');
  if (first === undefined || !separator || args.some((word) => word.startsWith('--'))) return undefined;
  const fields = (line: string): string =>
    line
      .split(separator)
      .slice(Number(first) - 1, open ? undefined : Number(first))
      .join(separator);
  return lines.flatMap((line) => (line.includes(separator) ? fields(line) : options.has('-s') ? [] : line));
};

/** One rule that prints fields, their lengths and strings. */
const AWK_PRINT =
  /^\s*(?:\/((?:[^/\\]|\\.)*)\/|[^{};]*?)\s*\{\s*print ((?:\$\d|length\(\$\d\)|"[^"]*"|[ ,])+);?\s*\}\s*$/;
/** Runs a program, or splits the input in another way. */
const AWK_BEYOND_FIELDS = /\b(?:system|getline)\b|\b[FR]S\s*=/;

const awk: Filter = (lines, args) => {
  const options = new Options(args, '-F');
  const [, pattern = '', printed] = AWK_PRINT.exec(options.operands[0] ?? '') ?? [];
  if (printed === undefined || options.value('-F') !== '=' || AWK_BEYOND_FIELDS.test(args.join(' '))) return undefined;
  const numbers = Array.from(printed.replace(/"[^"]*"|length\(\$\d\)/g, '').matchAll(/\d/g), Number);
  const regex = regexOf(pattern, true);
  return lines
    .filter((line) => regex.test(line))
    .map((line) => numbers.map((at) => (at ? line.split('=')[at - 1] : line)).join(' '));
};

const FILTERS = byName<Filter>({
  'cat sort uniq head tail tac': (lines) => lines,
  wc: () => [],
  grep,
  'egrep rg': (lines, args) => grep(lines, ['-E', ...args]),
  'sed gsed': sed,
  cut,
  'awk gawk': awk,
});

function apply(lines: string[], { program, args }: Run): string[] | undefined {
  const filter = FILTERS.get(program);
  // A word with wildcards names the files.
  if (!filter || args.some((word) => !isLiteral(word) && !/env/.test(word))) return undefined;
  try {
    // The pattern is the agent's, and may take exponential time.
    return runInNewContext('work()', { work: () => filter(lines, args) }, { timeout: MAX_MS });
  } catch {
    return undefined;
  }
}

/** What is left of the lines after a run, and after as much of its pipeline as is understood. Undefined if the run itself is not. */
export function linesAfter(run: Run, input: string[]): string[] | undefined {
  let lines: string[] | undefined;
  for (let stage: Run | undefined = run; stage; stage = stage.pipedTo) {
    const next = apply(lines ?? input, stage);
    if (!next) break;
    lines = next;
  }
  return lines;
}

/** Whether a run or its pipeline picks from its input, and does not just pass it on. */
export const picks = (run: Run | undefined): boolean =>
  run !== undefined && (/grep$|^rg$|sed$|^cut$|awk$/.test(run.program) || picks(run.pipedTo));
