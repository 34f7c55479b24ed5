// A recipe's list of files, as a test in jq. A pattern means what it means in a path rule of the guard, or is refused.
import { expandBraces } from '../../../lib/shell/braces';
import { isLiteral } from '../../../lib/shell/marks';
import { splitPatterns } from '../../../lib/text/pattern-list';
import { Problem } from '../../../lib/text/problem';
import { quoteForShell } from '../../../lib/text/quote';
import { WITH_SLASHES } from './recipe';

const MAX_CHOICES = 64;

const REFUSALS: [sign: RegExp, en: string, zh: string][] = [
  [/\\/, 'Write / between folders, on Windows too.', '请用 / 分隔文件夹，Windows 上也一样。'],
  [/^[!^]|\.\*[$/]|\$$/, 'Regular expressions and ! do not work here.', '这里不支持正则表达式和 !。'],
  [
    /\$|%\w+%|^~[^/]/,
    'Variables do not work here. Start with ~/ for your home folder.',
    '这里不支持变量。主文件夹请以 ~/ 开头。',
  ],
  [/(?:^|\/)["']/, 'Leave out the quotes. Spaces need none.', '请去掉引号，空格不需要引号。'],
  [
    /(?:^|\/)\.\.(?:\/|$)|\/\.(?:\/|$)|\/\//,
    'Write the path without .., /./ or //.',
    '路径中请不要使用 ..、/./ 或 //。',
  ],
  [/\p{Cc}/u, 'A pattern is one line.', '模式只能有一行。'],
];

function refuse(pattern: string, en: string, zh: string): never {
  throw new Problem(`${pattern}: ${en}`, `${pattern}：${zh}`);
}

function choicesOf(pattern: string): string[] {
  const choices = pattern.split('{').length === pattern.split('}').length ? expandBraces(pattern) : undefined;
  if (!choices || choices.length > MAX_CHOICES || !choices.every((choice) => choice && isLiteral(choice))) {
    refuse(
      pattern,
      `Braces must be closed, and give 1 to ${MAX_CHOICES} names.`,
      `花括号必须配对，且展开为 1 到 ${MAX_CHOICES} 项。`,
    );
  }
  for (const text of [pattern, ...choices])
    for (const [sign, en, zh] of REFUSALS) if (sign.test(text)) refuse(pattern, en, zh);
  return choices;
}

const literal = (text: string): string => text.replace(/[.+^()|[\]{}*?]/g, '\\$&');

function segmentSource(segment: string): string {
  if (segment === '**') return '(/[^/]+)*';
  const source = segment.replace(/\[([!^]?)([^\]]*)\]|\*+|./gsu, (found, not: string, set?: string) => {
    if (set === undefined) return found === '?' ? '[^/]' : found[0] === '*' ? '[^/]*' : literal(found);
    const ranges = [...set.matchAll(/(.)-(.)/g)];
    if (!/^(?:\w-\w|[\w.])+$/.test(set) || ranges.some(([, low = '', high = '']) => low > high)) {
      refuse(
        segment,
        'Brackets may hold letters, digits and ranges such as a-z.',
        '方括号中只能是字母、数字和 a-z 这样的范围。',
      );
    }
    // `app/[id]` may be a set or a real name.
    return `([${not && '^/'}${set}]|${literal(found)})`;
  });
  return `/${source}`;
}

/** Tested against the file's path from each place where a pattern can start, with that place's name in front. */
function sourceOf(choice: string, isStrict: boolean): string {
  const path = choice.replace(/(?<=.)\/(?:\*\*)?$/, '');
  const isAnywhere = !/^(?:~|\.|[a-z]:)$|\//i.test(choice.replace(/(?<=.)\/$/, '')) || path.startsWith('**/');
  const isAbsolute = /^\/|^[a-z]:(?:\/|$)/i.test(path);
  const start = isAnywhere ? 'name.*' : /^~(?:\/|$)/.test(path) ? 'home' : isAbsolute ? 'root' : 'project';
  const segments = path
    .replace(/^([a-z]):(?=\/|$)/i, '$1')
    .replace(/^[~.](?=\/|$)/, '')
    .split('/')
    .filter(Boolean);
  const isFileType = isStrict && /\*\.[^/]*$/.test(choice);
  return `${start}${segments.map(segmentSource).join('')}${isFileType ? '$' : '(/|$)'}`;
}

const FILE = `.tool_input.file_path // .tool_input.notebook_path // empty | slashed`;
const DEFINITIONS = [
  `def slashed: ${WITH_SLASHES};`,
  'def below($d): ($d // empty | slashed | rtrimstr("/")) as $d | select(ascii_downcase | startswith($d + "/" | ascii_downcase)) | .[$d | length:];',
  'def inside: below(env.CLAUDE_PROJECT_DIR) | ., sub("^/[.]claude/worktrees/[^/]+"; "");',
].join(' ');
const SPELLINGS = '"name" + (inside // .), "project" + inside, "home" + below(env.HOME), "root" + .';

/**
 * Sets `f` to the payload's file if the list covers it, and otherwise to nothing. A list that `protects` errs towards
 * more: it ignores case, as macOS and Windows do, and its `*.js` also covers what is in a folder named `next.js`.
 */
export function readListedPath(list: string, protects = false): string {
  const sources = splitPatterns(list)
    .flatMap(choicesOf)
    .map((choice) => sourceOf(choice, !protects));
  if (sources.length === 0) throw new Problem('Name at least one file.', '请至少填写一个文件。');
  const test = `test(${JSON.stringify(`^(${sources.join('|')})`)}${protects ? '; "i"' : ''})`;
  // The list as it was typed comes first, for people and for the editor to read.
  return `: ${quoteForShell(list)}; f=$(jq -j ${quoteForShell(`${DEFINITIONS} ${FILE} | select(any(${SPELLINGS}; ${test}))`)})`;
}
