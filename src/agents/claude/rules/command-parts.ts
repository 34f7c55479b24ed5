// Splits a command line as the client does before it looks at any rule.
import { type Command, type ParsedScript, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import type { Cause, CauseKind, Span } from './types';

/** The client reads longer lines in some other way. */
const MAX_LENGTH = 10_000;
const MAX_PARTS = 40;
const KNOWN_VARIABLE = /^\$(?:HOME)$/;
/** The client accepts some of the shell's own variables, in some places. */
const SHELL_VARIABLE =
  /^\$\{?(?:[^A-Za-z_{]|(?:HOME|(?:OLD)?PWD|USER|LOGNAME|SHELL|PATH|HOSTNAME|E?UID|PPID|RANDOM|SECONDS|LINENO|TMPDIR|BASH\w*|SHLVL|HISTFILE|IFS)\b)/;
/** Spellings that the client has checks of its own for: odd white space, quoted braces, and what zsh would expand. */
const ODD_SPELLING = /[^\S \t\n]|[\p{Cc}\p{Cf}](?<![\t\n])|\\\s|\n\s*#|\{[^}]*['"]|~\[|(?:^|\s)=\w|<\d*-\d*>|\/proc\//u;
/** The form in which Claude passes a commit message. */
const QUOTED_HEREDOC = /^"\$\(cat <<'(\w+)'\n[\s\S]*\n\1\n\s*\)"$/;

export interface PartWord extends Span {
  text: string;
  value: string;
  /** False where the shell would put something else in its place. */
  isLiteral: boolean;
}

/** One simple command, without its redirections. Its assignments are its first words. */
export interface Part extends Span {
  words: PartWord[];
  assignments: number;
  /** It follows `time` or is inside a loop, where being read-only is not always enough. */
  isEnclosed?: true;
}

export interface Redirect extends Span {
  target: PartWord;
  writes: boolean;
}

export interface CommandParts {
  parts: Part[];
  redirects: Redirect[];
  /** What no wildcard rule gets past. */
  obstacles: Cause[];
  /** It has syntax on which the client has not been observed. */
  isUnusual: boolean;
}

class Splitter implements CommandParts {
  parts: Part[] = [];
  redirects: Redirect[] = [];
  obstacles: Cause[] = [];
  isUnusual = false;

  constructor(private readonly source: string) {}

  block(kind: CauseKind, { pos: from, end: to }: { pos: number; end: number }): void {
    this.obstacles.push({ kind, subject: this.source.slice(from, to), span: { from, to } });
  }

  script(script: ParsedScript | undefined): void {
    // Escaped backticks have positions in a text of their own.
    if (!script || script.errors || script.source !== undefined) this.isUnusual = true;
    else this.all(script.commands);
  }

  private all(nodes: readonly (SyntaxNode | undefined)[]): void {
    for (const node of nodes) if (node) this.node(node);
  }

  private enclosed(nodes: readonly (SyntaxNode | undefined)[]): void {
    const first = this.parts.length;
    this.all(nodes);
    for (const part of this.parts.slice(first)) part.isEnclosed = true;
  }

  private node(node: SyntaxNode): void {
    if (node.type === 'Command') this.command(node);
    else if (node.type === 'Statement') {
      if (node.background) this.block('background', node);
      this.node(node.command);
    } else if (node.type === 'Pipeline') {
      this.isUnusual ||= node.prefixes.some((prefix) => prefix.type === 'Time' && prefix.end > prefix.keywordEnd);
      if (node.prefixes.length > 0) this.enclosed(node.commands);
      else this.all(node.commands);
    } else if (node.type === 'AndOr' || node.type === 'CompoundList') this.all(node.commands);
    else if (node.type === 'Subshell' || node.type === 'BraceGroup') {
      this.block('group', node);
      this.node(node.body);
    } else if (node.type === 'If') this.enclosed([node.clause, node.then, ...node.elif, node.else]);
    else if (node.type === 'Elif') this.all([node.clause, node.then]);
    else if (node.type === 'For') {
      this.isUnusual ||= !/^[a-z]+$/.test(node.name.text) || !node.wordlist?.every((it) => this.word(it).isLiteral);
      this.enclosed([node.body]);
    } else {
      this.isUnusual = true;
      if (node.type === 'While') this.all([node.clause, node.body]);
      if (node.type === 'Redirected') this.node(node.command);
    }
  }

  private command(node: Command): void {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const words = [...assignments, ...(node.name ? [node.name] : []), ...node.args].map((item): PartWord => {
      if (item.type === 'Word') return this.word(item);
      const { text, pos: from, end: to, value } = item;
      const isLiteral = value.type === 'Word' && !/[$`]/.test(text);
      if (!isLiteral) this.isUnusual = true;
      return { text, value: text, from, to, isLiteral };
    });
    // The client follows a variable that the line itself sets, some of the way.
    if (!node.name) this.isUnusual = true;
    else this.parts.push({ words, assignments: assignments.length, from: node.pos, to: words.at(-1)?.to ?? node.end });
    for (const redirect of node.redirects) {
      const isBeforeComment = /^[ \t]+#/.test(this.source.slice(redirect.end));
      if (isBeforeComment || redirect.pos < (words.at(-1)?.from ?? 0)) this.isUnusual = true;
      this.redirect(redirect);
    }
  }

  private redirect(node: Redirection): void {
    if (node.type === 'HereDoc') {
      if (!node.delimiter?.quoted) this.block('substitution', node);
      // A here-document in a pipeline or a list is more than the client's parser always follows.
      if (/[|&;>]/.test(this.source.slice(node.end, node.body.pos)) || !node.closing) this.isUnusual = true;
      return;
    }
    const target = node.target && this.word(node.target);
    if (!target?.isLiteral || !/^(?:>>?|<|&>>?|>&|<<<)$/.test(node.operator)) this.isUnusual = true;
    else if (node.operator === '>&') this.isUnusual ||= !/^[12]$/.test(target.value);
    else if (node.type === 'Redirect' && target.value !== '/dev/null')
      this.redirects.push({ target, writes: node.operator !== '<', from: node.pos, to: node.end });
  }

  private word(word: Word): PartWord {
    const { text, value, pos: from, end: to } = word;
    if (QUOTED_HEREDOC.test(text)) {
      this.isUnusual ||= !/\bgit commit\b[^\n]* -m $/.test(this.source.slice(0, from));
      return { text, value, from, to, isLiteral: false };
    }
    let isLiteral = true;
    for (const outer of word.parts ?? []) {
      const inner = outer.type === 'DoubleQuoted' ? outer.parts : [outer];
      for (const part of inner) {
        if (part.type === 'Literal' || part.type === 'SingleQuoted') continue;
        isLiteral = false;
        if (part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') {
          // Beside other text in double quotes it cannot become an option or a path of its own.
          if (inner.length === 1) this.block('substitution', part);
          else this.isUnusual ||= !/^"\w+ /.test(outer.text);
          this.script(part.script);
        } else if (part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion') {
          const isSetHere = new RegExp(`\\b${/\w+/.exec(part.text)?.[0]}(?:=| in )|\\bread\\b`).test(this.source);
          if (isSetHere || SHELL_VARIABLE.test(part.text)) this.isUnusual ||= !KNOWN_VARIABLE.test(part.text);
          else this.block('variable', part);
        } else if (part.type === 'BraceExpansion') this.block('substitution', part);
        else if (part.type !== 'Glob') this.isUnusual = true;
      }
    }
    return { text, value, from, to, isLiteral };
  }
}

export function splitCommand(source: string): CommandParts {
  const splitter = new Splitter(source);
  try {
    const script = source.length > MAX_LENGTH ? undefined : parse(source);
    if (script?.errors) splitter.block('syntax', { pos: 0, end: source.length });
    splitter.script(script);
  } catch (error) {
    // Nested too deeply.
    if (!(error instanceof RangeError)) throw error;
    splitter.isUnusual = true;
  }
  const { parts, redirects, obstacles, isUnusual } = splitter;
  parts.sort((a, b) => a.from - b.from);
  const hasOddSize = parts.length === 0 || parts.length > MAX_PARTS;
  return { parts, redirects, obstacles, isUnusual: isUnusual || hasOddSize || ODD_SPELLING.test(source) };
}
