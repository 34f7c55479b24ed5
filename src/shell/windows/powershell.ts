import { DOWNLOAD, UNKNOWN } from '../marks';
import { resolvePath } from '../paths';
import type { Reader, ScriptReader } from '../reader';
import type { Scope } from '../scope';
import { windowsPath } from './cmd';
import { CMDLETS, LIST_SEPARATOR } from './cmdlets';

const TOKEN =
  /(?<space>(?:[ \t\r]|`\r?\n)+|<#.*?(?:#>|$)|(?<!\S)#[^\n]*)|(?<single>@'\r?\n.*?(?:\n'@|$)|'(?:[^']|'')*')|(?<double>@"\r?\n.*?(?:\n"@|$)|"(?:[^"`]|`.|"")*")|(?<open>[$@]?\(|@?\{)|(?<close>[)}])|(?<end>[;\n]|&&|\|\|)|(?<pipe>\|)|(?<redirect>[\d*]?>>?(?:&\d)?)|(?<comma>, *)|(?<bare>(?:\$\{[^}]*\}|`.|[^\s'"(){};|,>`])+)/sy;
const VARIABLE = /`(.)|\$\(?\{?(?:env:)?(\w+)(?:\.(?:FullName|Path))?\}?\)?/gis;
const IF_MISSING = /^\s*if ?\((?:-not |!) ?\(Test-Path ['"]?([^\s'")]+)['"]?\)\) ?$/i;
/** Methods, and the cmdlet that does the same to their first argument. */
const DOT_NET: [RegExp, string[]][] = [
  [/Directory\]::Delete$/i, ['remove-item', '-recurse']],
  [/File\]::Delete$/i, ['remove-item']],
  [/File\]::(?:Write|Append)\w+$/i, ['set-content']],
  [/File\]::Read\w+$/i, ['get-content']],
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
    const expanded = text.replace(VARIABLE, (_, escaped: string | undefined, name: string) => {
      if (escaped !== undefined) return escaped;
      return CONSTANTS.test(name) ? name.toLowerCase() : (this.scope.get(name.toUpperCase())?.[0] ?? UNKNOWN);
    });
    this.reader.spend(expanded.length);
    return expanded;
  }

  /** Up to the closing bracket or the end. Returns what the last pipeline gives. */
  block(isNested: boolean): string {
    let words: string[] = [];
    let stdin: string | undefined;
    let output = '';
    let start = this.at;
    let isJoined = false;
    let isValue = false;
    let variable: string | undefined;
    let redirectAt = -1;
    const add = (text: string, isCommandName = false): void => {
      if (words.length === 0) isValue = !isCommandName;
      if (isJoined && words.length > 0) words[words.length - 1] += text;
      else words.push(text);
      isJoined = true;
    };
    const finish = (end: number): void => {
      const target = redirectAt < 0 ? undefined : words.splice(redirectAt, 1)[0];
      const source = this.shownAs ?? this.text.slice(start, end).trim();
      const call = this.reader.prepare(words, this.scope, stdin, source);
      if (target !== undefined && target !== 'null') call.touch('write', windowsPath(target));
      if (isValue && !(this.shownAs && words[0] === DOWNLOAD)) output = words.length === 1 ? call.name : UNKNOWN;
      else if (words.length > 0) output = this.reader.start(call, CMDLETS.get(call.run.program));
      words = [];
      redirectAt = -1;
      isValue = false;
    };
    for (;;) {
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
        [stdin, variable, start] = [undefined, undefined, this.at];
      } else if (token.pipe) {
        finish(before);
        stdin = output;
        this.scope.set('_', [output]);
      } else if (token.space) isJoined = words.at(-1)?.endsWith(LIST_SEPARATOR) ?? false;
      else if (token.comma) {
        isJoined = true;
        add(LIST_SEPARATOR);
      } else if (token.redirect) {
        if (!token.redirect.includes('&')) redirectAt = words.length;
        isJoined = false;
      } else if (token.open) {
        const method = isJoined ? (words.at(-1) ?? '') : '';
        const { absent } = this.scope;
        const missing = IF_MISSING.exec(this.text.slice(start, Math.min(before, start + 300)))?.[1];
        if (missing) this.scope.absent = resolvePath(this.scope.cwd, windowsPath(missing));
        const inner = this.reader.nested(() => this.block(true));
        this.scope.absent = absent;
        const cmdlet = DOT_NET.find(([name]) => name.test(method))?.[1];
        if (/\.Download(?:String|Data)$/i.test(method)) words[words.length - 1] = DOWNLOAD;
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
        else add(this.expand(bare), bare[0] !== '$' && !/^\d/.test(bare));
      }
    }
  }
}

export const readPowerShell: ScriptReader = (reader, script, scope, origin) =>
  new PowerShell(reader, script, scope, script.includes(DOWNLOAD) ? origin?.source : undefined).block(false);
