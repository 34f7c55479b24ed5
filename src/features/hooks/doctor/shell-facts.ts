import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';

export interface Run {
  /** The program and its arguments. Variables and a leading `~` stay as written. */
  words: string[];
  /** It runs only if something else went a certain way, or its failure is caught. */
  isConditional: boolean;
  /** In ( ) or $( ), where a `cd` does not last. */
  isInSubshell?: boolean;
}

export interface Mention {
  name: string;
  pos: number;
  end: number;
  /** Outside quotes, in a place where the shell splits words. */
  splits: boolean;
  hasFallback: boolean;
}

/** What the doctor needs to know of a command line or a script. */
export interface ShellFacts {
  error?: string;
  runs: Run[];
  mentions: Mention[];
  assigned: Set<string>;
  /** Constructs that a plain POSIX shell does not have. */
  bashisms: Set<string>;
  /** Unquoted words such as C:\a\b.js, as written. */
  backslashPaths: string[];
}

const BASH_BUILTINS = new Set([
  'source',
  'declare',
  'typeset',
  'let',
  'shopt',
  'mapfile',
  'readarray',
  'pushd',
  'popd',
]);
const BINDS_NAMES = new Set(
  'read export local readonly typeset declare getopts mapfile readarray printf env'.split(' '),
);
const WINDOWS_PATH =
  /^(?:[A-Za-z]:\\\w[^'"]*|(?:"\$\w+")?[^'"]*(?<!\\)\\\w[\w-]*\.(?:sh|[cm]?js|ts|py|ps1|exe|cmd|bat))$/;
const BASH_NODES: Partial<Record<SyntaxNode['type'], string>> = {
  TestCommand: '[[ ]]',
  ArithmeticCommand: '(( ))',
  ArithmeticFor: 'for (( ))',
  HereString: '<<<',
  ProcessSubstitution: '<( )',
  ArrayValue: 'name=( )',
  Replace: '${name/a/b}',
  Slice: '${name:1}',
  CaseModification: '${name^^}',
  BraceExpansion: '{a,b}',
  AnsiCQuoted: "$'…'",
};
const BRANCHES = new Set<SyntaxNode['type']>(['If', 'Case', 'While', 'For', 'Function']);
const PREPARES = new Set(['cd', 'pushd', 'export']);
const NOT_SPLIT = new Set<SyntaxNode['type']>([
  'DoubleQuoted',
  'Assignment',
  'TestCommand',
  'HereDoc',
  'HereString',
  'Redirect',
]);

function partText(part: WordPart): string {
  if (part.type === 'DoubleQuoted') return part.parts.map(partText).join('');
  return 'value' in part ? part.value : part.text;
}

const MAY_EXPAND = /[$`{(]/;

function wordText(word: Word): string {
  if (!/[$`'"\\]/.test(word.text)) return word.text;
  return word.parts?.map(partText).join('') ?? word.value;
}

/** Where in the script a node is. */
interface Context {
  isConditional: boolean;
  isInSubshell: boolean;
  splits: boolean;
}

function noteCommand(facts: ShellFacts, node: Command, { isConditional, isInSubshell }: Context): void {
  if (!node.name) return;
  const words: string[] = [];
  for (const word of [node.name, ...node.args]) {
    const isWindowsPath = word.text.includes('\\') && WINDOWS_PATH.test(word.text);
    if (isWindowsPath) facts.backslashPaths.push(word.text);
    words.push(word.type === 'Word' && !isWindowsPath ? wordText(word) : word.text);
  }
  const [program = ''] = words;
  facts.runs.push({ words, isConditional, isInSubshell });
  if (BASH_BUILTINS.has(program)) facts.bashisms.add(program);
  if (program === '[' && words.slice(0, -2).includes('==')) facts.bashisms.add('[ a == b ]');
  if (program === 'set' && words.includes('pipefail')) facts.bashisms.add('pipefail');
  if (program === 'echo' && words[1] === '-e') facts.bashisms.add('echo -e');
  if (BINDS_NAMES.has(program)) for (const word of words.slice(1)) facts.assigned.add(word.replace(/=.*/s, ''));
}

/** Excuses the bash syntax and the variables for which the script has a fallback of its own. */
function allowForFallbacks(source: string, { runs, bashisms, mentions }: ShellFacts): void {
  if (bashisms.has('pipefail') && /\(set -o pipefail\)/.test(source)) bashisms.delete('pipefail');
  if (bashisms.has('source') && runs.some(({ words, isConditional }) => words[0] === '.' && isConditional))
    bashisms.delete('source');
  for (const mention of mentions.filter(({ name }) => name.startsWith('CLAUDE_'))) {
    // As in `f=$FILE; [ -n "$f" ] || f=…`.
    const copy = /(?<!\w)\w+=(?="?$)/.exec(source.slice(Math.max(0, mention.pos - 40), mention.pos))?.[0];
    if (copy && source.includes(` ${copy}`, mention.end)) mention.hasFallback = true;
  }
}

/** Parses the text without running it. */
export function shellFacts(source: string): ShellFacts {
  const facts: ShellFacts = { runs: [], mentions: [], assigned: new Set(), bashisms: new Set(), backslashPaths: [] };
  const visit = (node: SyntaxNode, context: Context): void => {
    const { type } = node;
    const bashism = BASH_NODES[type];
    if (bashism) facts.bashisms.add(bashism);
    if (type === 'Script') facts.error ??= node.errors?.[0]?.message;
    else if (type === 'Command') noteCommand(facts, node, context);
    else if (type === 'Assignment') facts.assigned.add(node.name);
    else if (type === 'Function' && source.startsWith('function ', node.pos)) facts.bashisms.add('function');
    else if (type === 'For' || type === 'Select') facts.assigned.add(node.name.value);
    else if (type === 'Redirect' && node.operator.startsWith('&>')) facts.bashisms.add('&>');
    else if (type === 'SimpleExpansion' || type === 'ParameterExpansion') {
      const name = type === 'SimpleExpansion' ? node.text.slice(1) : node.parameter;
      const fallback = type === 'ParameterExpansion' && node.operation?.type === 'Default' ? node.operation : undefined;
      if (fallback?.operator.endsWith('=')) facts.assigned.add(name);
      const { pos, end } = node;
      facts.mentions.push({ name, pos, end, splits: context.splits, hasFallback: fallback !== undefined });
    }
    // Most words are plain, and splitting them into parts is most of the parser's work.
    else if (type === 'Word' && !MAY_EXPAND.test(node.text)) return;
    let inner: Context = {
      isConditional: context.isConditional || BRANCHES.has(type) || (type === 'AndOr' && node.operators.includes('||')),
      isInSubshell: context.isInSubshell || type === 'Subshell' || type === 'CommandExpansion',
      splits: type === 'Command' || (context.splits && !NOT_SPLIT.has(type)),
    };
    forEachChild(node, (child) => {
      visit(child, inner);
      // What follows `&&` waits on a test, or on a step that may make its script. A `cd` is neither.
      if (type === 'AndOr' && !(child.type === 'Command' && PREPARES.has(child.name?.value ?? 'export')))
        inner = { ...inner, isConditional: true };
    });
  };
  try {
    visit(parse(source), { isConditional: false, isInSubshell: false, splits: false });
  } catch (error) {
    // One command nested past the stack must not hide the rest of its file.
    if (!(error instanceof RangeError)) throw error;
  }
  allowForFallbacks(source, facts);
  return facts;
}
