import { DEEP, markWildcards, STAR, someOf, UNKNOWN } from '../marks';
import { byName } from '../options';
import { joinPath } from '../paths';
import type { Call } from '../reader';

/**
 * Finds the obvious file operations in Python, JavaScript, Ruby and Perl. Strings and comments are set aside first,
 * so a call that is only mentioned does not count.
 */

/** Stands for a database driver in the list of runs. It is given statements, or a method that drops data: `name()`. */
export const EMBEDDED_SQL = 'embedded-sql';

export type Language = 'python' | 'javascript' | 'ruby';

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const STRINGS_AND_COMMENTS: Record<Language, RegExp> = {
  python: new RegExp(String.raw`#[^\n]*|(?:\b[rbf]{1,2})?(?:""".*?(?:"""|$)|'''.*?(?:'''|$)|${QUOTED})`, 'gs'),
  javascript: new RegExp(String.raw`//[^\n]*|/\*.*?(?:\*/|$)|\`(?:[^\`\\]|\\.)*\`?|${QUOTED}`, 'gs'),
  ruby: new RegExp(String.raw`#[^\n]*|\`[^\`]*\`?|${QUOTED}`, 'gs'),
};

type Action = 'deleteTree' | 'delete' | 'rm' | 'write' | 'read' | 'open' | 'copy' | 'move' | 'shell' | 'sql' | 'drop';

/** A name with a dot counts only on that module, since lists and maps have a `remove` and a `delete` too. */
const ACTIONS = byName<Action>({
  'rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree removeSync emptyDirSync rimrafSync':
    'deleteTree',
  'os.remove unlink unlinkSync File.delete rm_f': 'delete',
  'rm rmSync rmdir rmdirSync Deno.remove': 'rm',
  'writeFile writeFileSync appendFile appendFileSync truncateSync createWriteStream write_text write_bytes File.write Bun.write file_put_contents':
    'write',
  'readFile readFileSync read_text read_bytes File.read File.readlines dotenv_values file_get_contents': 'read',
  open: 'open',
  'execute executescript exec query executeRawUnsafe': 'sql',
  'flushall flushdb flushAll flushDb drop_all drop_database drop_collection dropDatabase dropCollection': 'drop',
  'shutil.copy copy2 copyfile copyFile copyFileSync FileUtils.cp': 'copy',
  'shutil.move os.rename os.replace renameSync File.rename FileUtils.mv': 'move',
  'system popen execSync spawnSync execFileSync subprocess.run subprocess.call check_call check_output Popen child_process.exec':
    'shell',
});
/** Python's Path has these as methods. */
const METHODS = /^(?:unlink|rmdir|open|(?:read|write)_(?:text|bytes))$/;

const STATEMENT =
  /(?<![\w.])(\w+) ?=(?![=>~]) ?|\bfor (?:\((?:const|let) )?(\w+) (?:in|of) |\bas (\w+)|\.each (?:\{ ?|do )\|(\w+)\||(?<!\w)(\w+)(?:\(| (?=[§A-Z])|(?<=rm_rf|rm_r) )/g;
const CALLBACK_PARAMETER = /^(?:async )?(?:function ?)?\(?(\w+)/;
const COMPREHENSION = /^[^\n;]*?\) for (\w+) in (.*)/;
const MAX_EXPRESSION_LENGTH = 300;
const HOME = /^(?:.*\.(?:home|homedir)(?:\(\))?|process\.env\.HOME|\$ENV\{HOME\})$/;
const CWD = /^(?:.*\.(?:getcwd|cwd|pwd)(?:\(\))?|__dirname)$/;
const TEMP = /mkdtemp|mktmpdir|TemporaryDirectory/;

/** Splits at the separators outside brackets, and stops where the enclosing bracket or the statement ends. */
function split(text: string, separators: string): string[] {
  const pieces: string[] = [];
  let [depth, start, at] = [0, 0, 0];
  for (; at < text.length; at++) {
    const character = text[at] as string;
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) ? --depth < 0 : depth === 0 && ';\n'.includes(character)) break;
    if (depth > 0 || !separators.includes(character)) continue;
    pieces.push(text.slice(start, at).trim());
    start = at + 1;
  }
  return [...pieces, text.slice(start, at).trim()];
}

class Code {
  private readonly strings: string[] = [];
  private readonly variables = new Map<string, string[]>();
  private readonly skeleton: string;
  private readonly hasRealDatabase: boolean;

  constructor(
    private readonly call: Call,
    text: string,
    private readonly language: Language,
  ) {
    this.hasRealDatabase = !/:memory:|\/tmp\/|tempfile|mkdtemp/.test(text);
    this.skeleton = text.replaceAll('§', '').replace(STRINGS_AND_COMMENTS[language], (found) => {
      if (/^[#/]/.test(found)) return '';
      const reference = `§${this.strings.push(found) - 1}`;
      return language === 'ruby' && found[0] === '`' ? `system(${reference})` : reference;
    });
  }

  read(): void {
    for (const match of this.skeleton.matchAll(STATEMENT)) {
      const [found, assigned, looped, bound, yielded, called] = match;
      const end = match.index + found.length;
      const after = this.skeleton.slice(end, end + MAX_EXPRESSION_LENGTH);
      const before = this.skeleton.slice(Math.max(0, match.index - 80), match.index);
      if (yielded || called === 'forEach' || called === 'map')
        this.loop(yielded ?? CALLBACK_PARAMETER.exec(after)?.[1], /(\[[^[\]]*\]|\w+)\.?$/.exec(before)?.[1]);
      else if (called) this.act(called, before, after);
      else if (bound) this.variables.set(bound, [TEMP.test(before) ? this.temporary() : UNKNOWN]);
      else if (looped) this.loop(looped, split(after, ',:')[0]);
      else this.variables.set(assigned as string, this.list(split(after, ',')[0] as string));
    }
  }

  /** A loop over every file nearly always tests each one. */
  private loop(name: string | undefined, over = ''): void {
    if (name !== undefined) this.variables.set(name, this.list(over).map(someOf));
  }

  private temporary(): string {
    return this.call.spawn(['mktemp']).trim();
  }

  private list(expression: string): string[] {
    if (/^[[(]/.test(expression)) return split(expression.slice(1), ',').map((item) => this.value(item));
    return this.variables.get(expression) ?? [this.value(expression)];
  }

  private text(literal: string): string {
    const [, prefix = '', quote = ''] = /^(\w*)("""|'''|.)/.exec(literal) ?? [];
    const body = literal.slice(prefix.length + quote.length, -quote.length).replace(/\\(["'\\])/g, '$1');
    if (!prefix.includes('f') && quote !== '`' && this.language !== 'ruby') return body;
    return body.replace(/[$#]?\{([^{}]{0,80})\}/g, (_, inner: string) => this.value(inner));
  }

  private value(expression: string): string {
    const { scope } = this.call;
    const terms = expression.includes('+') ? split(expression, '+') : [];
    if (terms.length > 1) return terms.map((term) => this.value(term)).join('');
    const segments = expression.includes('/') ? split(expression, '/') : [];
    if (segments.length > 1)
      return segments.map((segment) => this.value(segment)).reduce((left, right) => joinPath(left, right));
    if (/^§\d+$/.test(expression)) return this.text(this.strings[Number(expression.slice(1))] ?? '');
    if (TEMP.test(expression)) return this.temporary();
    if (HOME.test(expression)) return scope.get('HOME')?.[0] ?? UNKNOWN;
    if (CWD.test(expression)) return scope.cwd;
    const plain = expression.replace(/^require\(§\d+\)\.|\.(?:expanduser|resolve)\(\)$/g, '');
    const [, folder, method, pattern = ''] = /^(.+)\.(r?glob)\((§\d+)[^()]*\)$/.exec(plain) ?? [];
    if (folder !== undefined) {
      const start = folder === 'glob' ? '.' : this.value(folder);
      return joinPath(method === 'rglob' ? `${start}/${DEEP}` : start, markWildcards(this.value(pattern), STAR));
    }
    const [, name, inner = ''] = /^(?:\w+\.)*(\w+)[([](.*)[)\]]$/s.exec(plain) ?? [];
    if (name === undefined) return this.variables.get(plain)?.[0] ?? UNKNOWN;
    if (/^(?:gettempdir|tmpdir)$/.test(name)) return scope.get('TMPDIR')?.[0] ?? '/tmp';
    const values = split(inner, ',').map((argument) => this.value(argument));
    if (/^(?:environ|getenv|ENV)$/.test(name)) return scope.get(values[0] as string)?.[0] ?? UNKNOWN;
    if (!/^(?:Path|join|resolve|str|text|list|sorted|expanduser|expand_path|abspath|realpath)$/.test(name))
      return UNKNOWN;
    return values.join('/').replace(/^~(?=\/|$)/, scope.get('HOME')?.[0] ?? UNKNOWN);
  }

  private act(name: string, before: string, after: string): void {
    const owner = before.endsWith('.')
      ? /(?:[\w.]+(?:\([^()]*\))?(?:\.\w+\(\))?|\(.*\))(?=\.$)/.exec(before)?.[0]
      : undefined;
    const action = ACTIONS.get(`${owner}.${name}`) ?? ACTIONS.get(name);
    if (!action || /(?:def|function) $/.test(before)) return;
    // A comprehension names its variable after the call that uses it.
    const [, variable, over = ''] = COMPREHENSION.exec(after) ?? [];
    this.loop(variable, split(over, ',')[0]?.replace(/ if .*/, ''));
    const args = split(after, ',');
    if (this.language === 'python' && owner && METHODS.test(name) && !/^(?:os|io)$/.test(owner)) {
      args.unshift(owner.replace(/^\((.*)\)$/, '$1'));
    }
    const { call } = this;
    const paths = this.list(args[0] as string);
    const second = this.value((args[1] ?? '').replace(/^mode ?= ?/, ''));
    if (action === 'sql' || action === 'drop') {
      if (this.hasRealDatabase) call.spawn([EMBEDDED_SQL, ...(action === 'sql' ? paths : [`${name}()`])]);
    } else if (action === 'shell') {
      const words = args[1]?.[0] === '[' ? [...paths, ...this.list(args[1])] : paths;
      if (words.length > 1) call.spawn(words);
      else call.script(words[0] ?? '');
    } else if (action === 'open') call.touch(/^[wa]|\+/.test(second) ? 'write' : 'read', paths);
    else if (action === 'read' || action === 'write') call.touch(action, paths);
    else if (action === 'copy' || action === 'move')
      call.spawn([action === 'copy' ? 'cp' : 'mv', '--', ...paths, second]);
    else {
      const recursive = action === 'deleteTree' || (action === 'rm' && /recursive/.test(args[1] ?? ''));
      call.touch('delete', paths, { recursive, how: 'unlink' });
    }
  }
}

export function readCode(call: Call, text: string, language: Language): void {
  new Code(call, text, language).read();
}
