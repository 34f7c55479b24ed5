import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';

export interface Run {
  /** The program and its arguments. Variables and a leading `~` stay as written. */
  words: string[];
  /** It runs only if something else went a certain way, or its failure is caught. */
  isConditional: boolean;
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
const BINDS_NAMES = new Set(['read', 'export', 'local', 'getopts', 'mapfile', 'readarray', 'declare', 'printf']);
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

const wordText = (word: Word): string => word.parts?.map(partText).join('') ?? word.value;

function noteCommand(facts: ShellFacts, node: Command, isConditional: boolean): void {
  if (!node.name) return;
  const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? wordText(word) : word.text));
  const [program = ''] = words;
  facts.runs.push({ words, isConditional });
  if (BASH_BUILTINS.has(program)) facts.bashisms.add(program);
  if (program === '[' && words.includes('==')) facts.bashisms.add('[ a == b ]');
  if (program === 'set' && words.includes('pipefail')) facts.bashisms.add('pipefail');
  if (program === 'echo' && words[1] === '-e') facts.bashisms.add('echo -e');
  if (BINDS_NAMES.has(program)) for (const word of words.slice(1)) facts.assigned.add(word.replace(/=.*/s, ''));
}

/** Reads, and never runs. */
export function shellFacts(source: string): ShellFacts {
  const facts: ShellFacts = { runs: [], mentions: [], assigned: new Set(), bashisms: new Set() };
  const visit = (node: SyntaxNode, isConditional: boolean, splits: boolean): void => {
    const bashism = BASH_NODES[node.type];
    if (bashism) facts.bashisms.add(bashism);
    if (node.type === 'Script') facts.error ??= node.errors?.[0]?.message;
    else if (node.type === 'Command') noteCommand(facts, node, isConditional);
    else if (node.type === 'Assignment') facts.assigned.add(node.name);
    else if (node.type === 'Function' && source.startsWith('function ', node.pos)) facts.bashisms.add('function');
    else if (node.type === 'For') facts.assigned.add(node.name.value);
    else if (node.type === 'Redirect' && node.operator.startsWith('&>')) facts.bashisms.add('&>');
    else if (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') {
      const isSimple = node.type === 'SimpleExpansion';
      const hasFallback = !isSimple && node.operation?.type === 'Default';
      if (!isSimple && node.operation?.type === 'Default' && node.operation.operator.endsWith('='))
        facts.assigned.add(node.parameter);
      facts.mentions.push({
        name: isSimple ? node.text.slice(1) : node.parameter,
        pos: node.pos,
        end: node.end,
        splits,
        hasFallback,
      });
    }
    const branches = BRANCHES.has(node.type) || (node.type === 'AndOr' && node.operators.includes('||'));
    const childrenSplit = node.type === 'Command' || (splits && !NOT_SPLIT.has(node.type));
    let isGuarded = isConditional || branches;
    forEachChild(node, (child) => {
      visit(child, isGuarded, childrenSplit);
      // What follows `&&` waits on a test, or on a step that may make its script. A `cd` is neither.
      isGuarded ||= node.type === 'AndOr' && !(child.type === 'Command' && PREPARES.has(child.name?.value ?? 'export'));
    });
  };
  try {
    visit(parse(source), false, false);
  } catch (error) {
    // One command nested past the stack must not hide the rest of its file.
    if (!(error instanceof RangeError)) throw error;
  }
  return facts;
}
