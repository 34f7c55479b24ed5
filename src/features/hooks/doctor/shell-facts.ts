import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';

/** Where a command's input comes from: the hook's own, a variable such as `$input`, or anything else. */
export type Feed = 'stdin' | `$${string}` | 'other';

export interface Run {
  /** The program and its arguments. Variables and a leading `~` stay as written. */
  words: string[];
  /** It runs only if something else went a certain way, or its failure is caught. */
  isConditional: boolean;
  /** In ( ) or $( ), where a `cd` does not last. */
  isInSubshell?: boolean;
  isInFunction?: boolean;
  feed: Feed;
}

export interface Mention {
  name: string;
  pos: number;
  end: number;
  /** Outside quotes, in a place where the shell splits words. */
  splits: boolean;
  hasFallback: boolean;
  isInFunction: boolean;
}

/** What the doctor needs to know of a command line or a script. */
export interface ShellFacts {
  source: string;
  error?: string;
  runs: Run[];
  mentions: Mention[];
  assigned: Set<string>;
  /** What each variable was filled from, as `input=$(cat)` is from stdin. `other` if that differs from place to place. */
  copies: Map<string, Feed>;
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
  isInFunction: boolean;
  splits: boolean;
  feed: Feed;
}

const variableFeed = (word = ''): Feed => {
  const name = /^"?\$\{?(\w+)\}?"?$/.exec(word)?.[1];
  return name ? `$${name}` : 'other';
};

/** What a command's own redirection gives it. */
function redirectedFeed(node: SyntaxNode): Feed | undefined {
  let feed: Feed | undefined;
  if (node.type !== 'Command' && node.type !== 'Redirected') return undefined;
  for (const redirect of node.redirects) {
    if (redirect.type === 'HereString') feed = variableFeed(redirect.target?.text);
    else if (redirect.operator.startsWith('<')) feed = 'other';
  }
  return feed;
}

/** What a stage of a pipeline hands to the next. */
function pipedFeed(stage: SyntaxNode, feed: Feed): Feed {
  if (stage.type !== 'Command') return 'other';
  const [program, args] = [stage.name?.text, stage.args.map(({ text }) => text)];
  if (program === 'cat' && args.length === 0) return redirectedFeed(stage) ?? feed;
  return (program === 'echo' && args.length === 1) || (program === 'printf' && args.length === 2)
    ? variableFeed(args.at(-1))
    : 'other';
}

function noteCopy({ copies }: ShellFacts, name: string, feed: Feed): void {
  copies.set(name, (copies.get(name) ?? feed) === feed ? feed : 'other');
}

const READS_INPUT_WHOLE =
  /^\w+="?\$\((?:cat(?: -| \/dev\/stdin)?(?: 2>\/dev\/null)?(?: \|\| [^)]*)?|< ?\/dev\/stdin)\)"?$/;

/** Whether a command's input is the event. A function's own input is whatever its caller gives it. */
export function readsPayload({ feed, isInFunction }: Run, { copies }: ShellFacts): boolean {
  const source = feed.startsWith('$') ? copies.get(feed.slice(1)) : !isInFunction && feed;
  // A variable may be a copy of a copy.
  return source === 'stdin' || (typeof source === 'string' && copies.get(source.slice(1)) === 'stdin');
}

function noteCommand(
  facts: ShellFacts,
  node: Command,
  { isConditional, isInSubshell, isInFunction, feed }: Context,
): void {
  if (!node.name) return;
  const words: string[] = [];
  for (const word of [node.name, ...node.args]) {
    const isWindowsPath = word.text.includes('\\') && WINDOWS_PATH.test(word.text);
    if (isWindowsPath) facts.backslashPaths.push(word.text);
    words.push(word.type === 'Word' && !isWindowsPath ? wordText(word) : word.text);
  }
  const [program = ''] = words;
  facts.runs.push({ words, isConditional, isInSubshell, isInFunction, feed });
  if (program === 'read') noteCopy(facts, words.at(-1) ?? '', feed);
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
  const facts: ShellFacts = {
    source,
    runs: [],
    mentions: [],
    assigned: new Set(),
    copies: new Map(),
    bashisms: new Set(),
    backslashPaths: [],
  };
  const visit = (node: SyntaxNode, around: Context): void => {
    const { type } = node;
    const redirected = redirectedFeed(node);
    const context = redirected ? { ...around, feed: redirected } : around;
    const bashism = BASH_NODES[type];
    if (bashism) facts.bashisms.add(bashism);
    if (type === 'Script') facts.error ??= node.errors?.[0]?.message;
    else if (type === 'Command') noteCommand(facts, node, context);
    else if (type === 'Assignment') {
      facts.assigned.add(node.name);
      if (!/=(?:""|'')?$/.test(node.text))
        noteCopy(facts, node.name, READS_INPUT_WHOLE.test(node.text) ? context.feed : 'other');
    } else if (type === 'Function' && source.startsWith('function ', node.pos)) facts.bashisms.add('function');
    else if (type === 'For' || type === 'Select') facts.assigned.add(node.name.value);
    else if (type === 'Redirect' && node.operator.startsWith('&>')) facts.bashisms.add('&>');
    else if (type === 'SimpleExpansion' || type === 'ParameterExpansion') {
      const name = type === 'SimpleExpansion' ? node.text.slice(1) : node.parameter;
      const fallback = type === 'ParameterExpansion' && node.operation?.type === 'Default' ? node.operation : undefined;
      if (fallback?.operator.endsWith('=')) facts.assigned.add(name);
      const { pos, end } = node;
      facts.mentions.push({
        name,
        pos,
        end,
        splits: context.splits,
        hasFallback: fallback !== undefined,
        isInFunction: context.isInFunction,
      });
    }
    // Most words are plain, and splitting them into parts is most of the parser's work.
    else if (type === 'Word' && !MAY_EXPAND.test(node.text)) return;
    let inner: Context = {
      isConditional: context.isConditional || BRANCHES.has(type) || (type === 'AndOr' && node.operators.includes('||')),
      isInSubshell: context.isInSubshell || type === 'Subshell' || type === 'CommandExpansion',
      isInFunction: context.isInFunction || type === 'Function',
      feed: context.feed,
      splits: type === 'Command' || (context.splits && !NOT_SPLIT.has(type)),
    };
    forEachChild(node, (child) => {
      visit(child, inner);
      if (type === 'Pipeline' && node.commands.some((stage) => stage === child))
        inner = { ...inner, feed: pipedFeed(child, inner.feed) };
      // What follows `&&` waits on a test, or on a step that may make its script. A `cd` is neither.
      if (type === 'AndOr' && !(child.type === 'Command' && PREPARES.has(child.name?.value ?? 'export')))
        inner = { ...inner, isConditional: true };
    });
  };
  try {
    visit(parse(source), {
      isConditional: false,
      isInSubshell: false,
      isInFunction: false,
      splits: false,
      feed: 'stdin',
    });
  } catch (error) {
    // One command nested past the stack must not hide the rest of its file.
    if (!(error instanceof RangeError)) throw error;
  }
  allowForFallbacks(source, facts);
  return facts;
}
