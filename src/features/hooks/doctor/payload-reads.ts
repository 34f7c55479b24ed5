import type { Code } from './hook-code';
import { type Run, readsPayload, type ShellFacts } from './shell-facts';

/** A field that a hook takes from the event's JSON. */
export interface PayloadRead {
  /** At most two names, such as `tool_input` and `command`. */
  path: string[];
  /** The jq filter or the line that it is in. */
  statement: string;
  isJq: boolean;
}

/** jq's options that take words after them, and how many. */
const JQ_OPERANDS: Record<string, number> = {
  '--arg': 2,
  '--argjson': 2,
  '--slurpfile': 2,
  '--rawfile': 2,
  '--indent': 1,
};
/** With these, `.` is not the input's object, or the filter is in a file. */
const JQ_OTHER_INPUT = /^-(?:[a-zA-Z]*[nRsf][a-zA-Z]*|-null-input|-raw-input|-slurp|-from-file|-stream)$/;
const JQ_PATH = /(?<![\w\])"?.$])\.([A-Za-z_]\w*)\??(?:\.([A-Za-z_]\w*))?/g;
/** From the first of these on, `.` may be something else. */
const JQ_MOVES_ON = /\||\b(?:map\w*|any|all|\w+_by|with_entries|reduce|foreach|def|del|walk)\b|[^=!<>]=[^=]/;

function jqFilter({ words: [program = '', ...args] }: Run): string | undefined {
  if (!/(?:^|\/)jq(?:\.exe)?$/.test(program) || args.some((word) => JQ_OTHER_INPUT.test(word))) return undefined;
  const operands: string[] = [];
  for (let n = 0; n < args.length; n++) {
    const word = args[n] ?? '';
    if (word.startsWith('-')) n += JQ_OPERANDS[word] ?? 0;
    else operands.push(word);
  }
  return operands.length === 1 ? operands[0] : undefined;
}

function jqReads(shell: ShellFacts): PayloadRead[] {
  return shell.runs.flatMap((run) => {
    const statement = jqFilter(run);
    if (statement === undefined || !readsPayload(run, shell)) return [];
    const code = statement.replace(/"(?:\\.|[^"\\])*"/g, (text) => `""${text.match(/\\\([^)]*\)/g)?.join('') ?? ''}`);
    const [first = ''] = code.replace(/^\s*(\.\w+)\s*\|\s*(?=\.\w)/, '$1').split(JQ_MOVES_ON);
    return [...first.matchAll(JQ_PATH)].map(([, field = '', inner]) => ({
      path: inner ? [field, inner] : [field],
      statement,
      isJq: true,
    }));
  });
}

const KEY = String.raw`\s*['"](\w+)['"]\s*`;

interface Grammar {
  /** Code that reads standard input whole. */
  stdin: string;
  /** Code that parses one of these texts. */
  parse(texts: string): string;
  /** One step into an object. One of its groups is the name. */
  step: string;
}

const GRAMMARS: Record<'node' | 'python', Grammar> = {
  python: {
    stdin: String.raw`sys\.stdin(?:\.buffer)?\.read\(\)`,
    parse: (texts) => String.raw`json\.load\(sys\.stdin\)|json\.loads\((?:${texts})[^()\n]{0,20}\)`,
    step: String.raw`\[${KEY}\]|\.get\(${KEY}(?:,[^()\n]{0,80})?\)`,
  },
  node: {
    stdin: String.raw`(?:fs\.|require\(['"][\w:]+['"]\)\.)?readFileSync\(\s*(?:0|['"]/dev/stdin['"]|process\.stdin\.fd)[^()\n]{0,30}\)|await (?:Bun\.stdin\.text\(\)|readStdin\(\))`,
    parse: (texts) => String.raw`JSON\.parse\((?:${texts})[^()\n]{0,20}\)|await Bun\.stdin\.json\(\)`,
    step: String.raw`(?:\?\.)?\[${KEY}\]|\??\.(?!length\b)([A-Za-z_]\w*)\b(?!\()`,
  },
};

/** Aliases of aliases are rare, and a generated script must still be read quickly. */
const MAX_NAMES = 20;

function lineAround(text: string, index: number): string {
  const end = text.indexOf('\n', index);
  return text.slice(text.lastIndexOf('\n', index) + 1, end < 0 ? undefined : end);
}

/** Follows the parsed input through the variables that are given it, or its `tool_input`, and nothing else. */
function programReads(text: string, { stdin, parse, step }: Grammar): PayloadRead[] {
  if (!/stdin|readFileSync\(\s*0/i.test(text)) return [];
  const collected = text.includes('process.stdin') ? String.raw`|\b(\w+)\s*\+=\s*(?:chunk|c|d|data|buf)\b` : '';
  const raw = [...text.matchAll(new RegExp(String.raw`\b(\w+)\s*=\s*(?:${stdin})${collected}`, 'g'))];
  const texts = [stdin, ...raw.slice(0, MAX_NAMES).map(([, whole, pieces]) => String.raw`${whole ?? pieces}\b`)];
  const holders: [pattern: string, path: string[]][] = [[parse(texts.join('|')), []]];
  const reads: PayloadRead[] = [];
  const written = new Set<string>();
  for (const [pattern, start] of holders) {
    for (const use of text.matchAll(new RegExp(`(?:${pattern})(?<steps>(?:${step})*)`, 'g'))) {
      const steps = [...(use.groups?.steps ?? '').matchAll(new RegExp(step, 'g'))].map(([, a, b]) => a ?? b ?? '');
      const path = [...start, ...steps];
      const [before, after] = [
        text.slice(Math.max(0, use.index - 200), use.index),
        text.slice(use.index + use[0].length),
      ];
      const note = (found: string[]): void =>
        void reads.push({ path: found.slice(0, 2), statement: lineAround(text, use.index), isJq: false });
      if (steps.length > 0 && /^\s*=[^=]/.test(after)) written.add(path.slice(0, 2).join());
      else if (steps.length > 0) note(path);
      if (path.length > 1 || !/^\s*(?:(?:or|\|\||\?\?)\s*\{\})?[ \t]*(?:[;\r\n}]|$)/.test(after)) continue;
      const [, name, unpacked] = /(?:(?<![\w.])(\w+)|\{([\w\s,:='"]+)\})\s*=\s*$/.exec(before) ?? [];
      for (const entry of unpacked?.match(/(?<=^\s*|,\s*)\w+/g) ?? []) note([...path, entry]);
      if (!name || holders.length >= MAX_NAMES) continue;
      const given = text.match(
        new RegExp(String.raw`(?<![\w.])${name}\s*=(?![=>]|\s*(?:\{\}|None|null))|\bfor\W+(?:\w+ )?${name}\b`, 'g'),
      );
      if (given?.length === 1) holders.push([String.raw`(?<![\w.'"\x60/-])${name}\b(?!\.json)`, path]);
    }
  }
  return reads.filter(({ path }) => !written.has(path.join()) && !written.has(path[0] ?? ''));
}

const known = new WeakMap<Code, PayloadRead[]>();

export function payloadReads(code: Code): PayloadRead[] {
  if (!code.getsPayload) return [];
  const { language, text, shell } = code;
  const reads =
    known.get(code) ?? (language === 'shell' ? shell && jqReads(shell) : programReads(text, GRAMMARS[language]));
  known.set(code, reads ?? []);
  return reads ?? [];
}
