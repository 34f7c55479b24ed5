import { narrow } from '../listings';
import { DOWNLOAD, SOME, UNKNOWN } from '../marks';
import { resolvePath } from '../paths';
import type { Invocation, Reader, ScriptReader } from '../reader';
import type { Scope } from '../scope';
import { windowsPath } from './cmd';
import { CMDLETS, LIST_SEPARATOR } from './cmdlets';

/** A `piece` of a string is matched in a lookahead, which never backtracks: `$(…)` could be read in two ways. */
const TOKEN =
  /(?<space>(?:[ \t\r]|`\r?\n)+|<#.*?(?:#>|$)|(?<!\S)#[^\n]*)|(?<single>@'\r?\n.*?(?:\n'@|$)|'(?:[^']|'')*')|(?<double>@"\r?\n.*?(?:\n"@|$)|"(?:(?=(?<piece>\$\((?:[^()\n]|\([^()\n]*\)){0,200}\)|[^"`]))\k<piece>|`.|"")*")|(?<open>[$@]?\(|@?\{)|(?<close>[)}])|(?<end>[;\n]|&&|\|\|)|(?<pipe>\|)|(?<redirect>[\d*]?>>?(?:&\d)?)|(?<comma>, *)|(?<bare>(?:\$\{[^}]*\}|`.|[^\s'"(){};|,>`])+)/sy;
const VARIABLE = /`(.)|\$\(((?:[^()\n]|\([^()\n]*\)){0,200})\)|\$\{?(?:env:)?(\w+)(?:\.(?:FullName|Path))?\}?/gis;
const NAME_TEST =
  /^(?:where-object|where|\?) *\{? *(?:\$_\.)?name +-(?:eq|in|like) +@?\(?((?:['"][^'"]+['"],? *)+)\)? *\}?$/i;
const FUNCTION = /^\s*function +([\w-]+) *(?:\(([^()]*)\))? *\{/i;
const IF_MISSING = /^\s*if ?\((?:-not |!) ?\(Test-Path ['"]?([^\s'")]+)['"]?\)\) ?$/i;
/** Methods, and the cmdlet that does the same to their first argument. */
const DOT_NET: [RegExp, string[]][] = [
  [/Directory\]::Delete$/i, ['remove-item', '-recurse']],
  [/File\]::Delete$/i, ['remove-item']],
  [/File\]::(?:Write|Append)\w+$/i, ['set-content']],
  [/File\]::Read\w+$/i, ['get-content']],
];
/** Methods that give a path, or a part of one. */
const VALUES: [RegExp, (scope: Scope) => string][] = [
  [/Path\]::GetTempPath$/i, (scope) => scope.get('TEMP')?.[0] ?? UNKNOWN],
  [/(?:Guid\]::NewGuid|Path\]::GetRandomFileName)$/i, () => `${SOME}.tmp`],
];
const CONSTANTS = /^(?:true|false|null)$/i;

/** Reads statements, pipelines, strings, variables and blocks: enough to find the commands and their arguments. */
class PowerShell {
  private at = 0;

  constructor(
    private readonly reader: Reader,
    private readonly text: string,
    private readonly scope: Scope,
    private readonly shownAs: string | undefined,
  ) {}

  private expand(text: string): string {
    const expanded = text.replace(
      VARIABLE,
      (_, escaped: string | undefined, inner: string | undefined, name: string) => {
        if (escaped !== undefined) return escaped;
        if (inner !== undefined) return this.reader.nested(() => readPowerShell(this.reader, inner, this.scope));
        return CONSTANTS.test(name) ? name.toLowerCase() : (this.scope.get(name.toUpperCase())?.[0] ?? UNKNOWN);
      },
    );
    this.reader.spend(expanded.length);
    return expanded;
  }

  /** A function's body is read where it is called. */
  private skipFunction(): void {
    const [header, name = '', parameters] = FUNCTION.exec(this.text.slice(this.at, this.at + 300)) ?? [];
    if (header === undefined) return;
    const start = this.at + header.length;
    TOKEN.lastIndex = start;
    for (let depth = 1; depth > 0; ) {
      const token = TOKEN.exec(this.text)?.groups;
      if (!token) return;
      depth += token.open ? 1 : token.close ? -1 : 0;
    }
    this.at = TOKEN.lastIndex;
    const body = this.text.slice(start, this.at - 1);
    const [declaration = '', declared = parameters ?? ''] = /^\s*param ?\(([^()]*)\)/i.exec(body) ?? [];
    this.scope.set(`function:${name.toLowerCase()}`, [
      body.slice(declaration.length),
      ...(declared.match(/(?<=\$)\w+/g) ?? []),
    ]);
  }

  /** `$p = @{ Path = 'a' }` keeps the arguments that `@p` stands for. False, with nothing read, for other tables. */
  private readSplat(variable: string): boolean {
    const [table] = /^[^{}()|]*\}/.exec(this.text.slice(this.at, this.at + 1_000)) ?? [];
    if (table === undefined) return false;
    const pairs = [...table.matchAll(/(\w+) *= *['"]?([^;\n}'"]*)/g)];
    this.scope.set(
      `@${variable}`,
      pairs.map(([, name, value = '']) => `-${name}:${this.expand(value.trim())}`),
    );
    this.at += table.length;
    return true;
  }

  private start(invocation: Invocation, stage: string): string {
    const { program, stdin } = invocation.run;
    const names = NAME_TEST.exec(stage)?.[1]?.match(/[^'", ]+/g);
    if (names && stdin) return narrow(stdin, names.map(windowsPath));
    const [body, ...parameters] = this.scope.get(`function:${program}`) ?? [];
    if (body === undefined) return this.reader.start(invocation, CMDLETS.get(program));
    const scope = this.scope.fork();
    // Hidden while it runs, so that recursion ends.
    scope.set(`function:${program}`, []);
    const positional = invocation.args.filter((word, at) => word[0] !== '-' && invocation.args[at - 1]?.[0] !== '-');
    for (const name of parameters) {
      const named = invocation.args.find(
        (_, at) => invocation.args[at - 1]?.toLowerCase() === `-${name.toLowerCase()}`,
      );
      scope.set(name.toUpperCase(), [named ?? positional.shift() ?? UNKNOWN]);
    }
    return invocation.evaluate(body, scope, 'powershell');
  }

  /** Up to the closing bracket or the end. Returns what the last pipeline gives. */
  block(isNested: boolean): string {
    let words: string[] = [];
    let stdin: string | undefined;
    let output = '';
    let start = this.at;
    let stageStart = start;
    let isJoined = false;
    let isValue = false;
    let variable: string | undefined;
    let redirectAt = -1;
    let appends: true | undefined;
    const add = (text: string, isCommandName = false): void => {
      if (words.length === 0) isValue = !isCommandName;
      if (isJoined && words.length > 0) words[words.length - 1] += text;
      else words.push(text);
      isJoined = true;
    };
    const finish = (end: number): void => {
      const target = redirectAt < 0 ? undefined : words.splice(redirectAt, 1)[0];
      const source = this.shownAs ?? this.text.slice(start, end).trim();
      const invocation = this.reader.prepare(words, this.scope, stdin, source);
      if (target !== undefined && target !== 'null') invocation.touch('write', windowsPath(target), { appends });
      if (isValue && !(this.shownAs && words[0] === DOWNLOAD)) output = words.length === 1 ? invocation.name : UNKNOWN;
      else if (words.length > 0) output = this.start(invocation, this.text.slice(stageStart, end).trim());
      words = [];
      redirectAt = -1;
      isValue = false;
    };
    for (;;) {
      if (words.length === 0) this.skipFunction();
      const before = this.at;
      TOKEN.lastIndex = before;
      const token = TOKEN.exec(this.text)?.groups;
      if (token) this.at = TOKEN.lastIndex;
      if (!token || token.close || token.end) {
        finish(before);
        if (variable) this.scope.set(variable, [output]);
        if (token ? token.close && !isNested : isNested || before < this.text.length) {
          this.reader.giveUp({ kind: 'syntax', message: 'a quote or a bracket is not closed' });
        }
        if (!token?.end) return output;
        [stdin, variable, start, stageStart] = [undefined, undefined, this.at, this.at];
      } else if (token.pipe) {
        finish(before);
        [stdin, stageStart] = [output, this.at];
        this.scope.set('_', [output]);
      } else if (token.space) isJoined = words.at(-1)?.endsWith(LIST_SEPARATOR) ?? false;
      else if (token.comma) {
        isJoined = true;
        add(LIST_SEPARATOR);
      } else if (token.redirect) {
        if (!token.redirect.includes('&'))
          [redirectAt, appends] = [words.length, token.redirect.endsWith('>>') || undefined];
        isJoined = false;
      } else if (token.open === '@{' && variable && this.readSplat(variable)) variable = undefined;
      else if (token.open) {
        const method = isJoined ? (words.at(-1) ?? '') : '';
        const { absent } = this.scope;
        const missing = IF_MISSING.exec(this.text.slice(start, Math.min(before, start + 300)))?.[1];
        if (missing) this.scope.absent = resolvePath(this.scope.cwd, windowsPath(missing));
        const inner = this.reader.nested(() => this.block(true));
        this.scope.absent = absent;
        const cmdlet = DOT_NET.find(([name]) => name.test(method))?.[1];
        const value = VALUES.find(([name]) => name.test(method))?.[1];
        if (/\.Download(?:String|Data)$/i.test(method)) words[words.length - 1] = DOWNLOAD;
        else if (/\.Delete$/i.test(method) && !cmdlet)
          [words, isValue] = [
            ['remove-item', ...(inner === 'true' ? ['-recurse'] : []), method.slice(0, -'.Delete'.length)],
            false,
          ];
        else if (value) [words, isValue] = [[...words.slice(0, -1), value(this.scope)], words.length === 1];
        else if (cmdlet) words = [...cmdlet, inner.split(LIST_SEPARATOR)[0] ?? ''];
        else add(inner);
      } else if (token.single) add(token.single.replace(/^@?'|'@?$/g, '').replaceAll("''", "'"));
      else if (token.double) add(this.expand(token.double.replace(/^@?"|"@?$/g, '')));
      else {
        const bare = token.bare as string;
        const assignment =
          words.length === 0 && /^\$(?:env:)?(\w+) *(?:=|in )/iy.exec(this.text.slice(before, before + 100));
        if (assignment) [variable, this.at] = [assignment[1]?.toUpperCase(), before + assignment[0].length];
        else if (words.length === 0 && /^[&.]$/.test(bare)) add('command', true);
        else if (bare[0] === '@' && this.scope.get(bare.toUpperCase()))
          words.push(...(this.scope.get(bare.toUpperCase()) ?? []));
        else add(this.expand(bare), bare[0] !== '$' && !/^\d/.test(bare));
      }
    }
  }
}

export const readPowerShell: ScriptReader = (reader, script, scope, origin) =>
  new PowerShell(reader, script, scope, script.includes(DOWNLOAD) ? origin?.source : undefined).block(false);
