import { changeFolder } from '../bash/builtins';
import { ANY, DOWNLOAD, isLiteral, SOME, someOf, UNKNOWN } from '../marks';
import { byName, isOneOf } from '../options';
import { baseName, childOf, parentOf } from '../paths';
import { land } from '../programs/files';
import type { Invocation, Program } from '../reader';
import { below } from '../search';
import { windowsPath } from './cmd';

/** Joins the items of `a, b` into one argument. */
export const LIST_SEPARATOR = '\n';

const VALUED =
  'path literalpath filepath destination newname value filter include exclude pattern encoding erroraction ea itemtype name outfile uri totalcount tail childpath depth'.split(
    ' ',
  );

/** Parameters ignore case, and any prefix of a name will do. */
class Parameters {
  readonly positional: string[] = [];
  private readonly named: [string, string][] = [];

  constructor(private readonly invocation: Invocation) {
    const { args } = invocation;
    for (let at = 0; at < args.length; at++) {
      const [, given, attached] = /^-([a-z]+)(?::(.*))?$/is.exec(args[at] as string) ?? [];
      const name = given?.toLowerCase();
      if (name === undefined) this.positional.push(args[at] as string);
      else if (name === 'rf' || name === 'fr') this.named.push(['recurse', '']);
      else {
        const takesValue = name !== 'f' && VALUED.some((valued) => valued.startsWith(name));
        this.named.push([name, attached ?? (takesValue ? (args[++at] ?? '') : '')]);
      }
    }
  }

  get(...names: string[]): string | undefined {
    return this.named.find(([given]) => names.some((name) => name.startsWith(given)))?.[1];
  }

  has(name: string): boolean {
    return (this.get(name) ?? 'false') !== 'false';
  }

  /** Named, else the next positional argument, else piped in. Drives such as Env: hold no files. */
  paths(...names: string[]): string[] {
    const list = this.get(...names) || this.positional.shift() || this.invocation.run.stdin || '';
    const home = this.invocation.reader.context.home;
    const words = list.split(LIST_SEPARATOR).filter((word) => word !== '' && !/^[a-z]{2,}:/i.test(word));
    // `\Users` is on the current drive.
    const drive = /^[a-z]:/i.exec(this.invocation.scope.cwd)?.[0] ?? '';
    return words.map((word) => windowsPath(word.replace(/^\\(?!\\)/, `${drive}/`)).replace(/^~(?=\/|$)/, home));
  }
}

const PATH = ['path', 'literalpath', 'filepath'];

const cmdlet =
  (read: (invocation: Invocation, parameters: Parameters) => ReturnType<Program>): Program =>
  (invocation) => {
    const parameters = new Parameters(invocation);
    return parameters.has('whatif') ? '' : read(invocation, parameters);
  };

function filtered(folders: string[], parameters: Parameters, fallback?: string): string[] {
  const names = (parameters.get('filter', 'include') || fallback)?.split(LIST_SEPARATOR).map(windowsPath);
  if (!names) return folders;
  const inside = parameters.has('recurse') ? below : childOf;
  return folders.flatMap((folder) => names.map((name) => inside(folder.replace(/\/?\uFDD4$/, '') || '.', name)));
}

const transfer = (isMove: boolean): Program =>
  cmdlet((invocation, parameters) => {
    const sources = parameters.paths(...PATH);
    const recursive = isMove || parameters.has('recurse');
    invocation.touch(isMove ? 'delete' : 'read', sources, { recursive, how: isMove ? 'move' : undefined });
    land(invocation, sources, parameters.paths('destination', 'newname')[0] ?? '.', {
      recursive: recursive && !isMove,
    });
  });

export const CMDLETS = byName<Program>({
  'remove-item ri rm del erase rd rmdir': cmdlet((invocation, parameters) => {
    const recursive = parameters.has('recurse') || parameters.positional.some((word) => /^\/s$/i.test(word));
    parameters.positional.splice(
      0,
      Infinity,
      parameters.positional.filter((word) => !/^\/[sqf]$/i.test(word)).join(LIST_SEPARATOR),
    );
    const except = parameters.get('exclude')?.split(LIST_SEPARATOR).map(windowsPath);
    invocation.touch('delete', filtered(parameters.paths(...PATH), parameters), { recursive, except, how: 'unlink' });
  }),
  'get-childitem gci ls dir': cmdlet((_, parameters) => {
    const folders = parameters.paths(...PATH);
    const name = parameters.positional[0] ?? (parameters.get('exclude') ? SOME : ANY);
    if (!folders.every(isLiteral) && !parameters.get('filter', 'include')) return folders.join(LIST_SEPARATOR);
    return filtered(folders.length > 0 ? folders : ['.'], parameters, name).join(LIST_SEPARATOR);
  }),
  'get-item gi resolve-path': cmdlet((_, parameters) => parameters.paths(...PATH).join(LIST_SEPARATOR)),
  'join-path': cmdlet((_, parameters) => [...parameters.paths(...PATH), ...parameters.paths('childpath')].join('/')),
  'where-object where ? select-object select sort-object': (invocation) =>
    invocation.run.stdin && someOf(invocation.run.stdin),
  'get-content gc cat type import-csv format-hex compress-archive': cmdlet((invocation, parameters) =>
    invocation.touch('read', parameters.paths(...PATH)),
  ),
  'select-string sls': cmdlet((invocation, parameters) => {
    if (parameters.get('pattern') === undefined) parameters.positional.shift();
    invocation.touch('read', parameters.paths(...PATH));
  }),
  'set-content add-content ac clear-content clc out-file tee-object tee': cmdlet((invocation, parameters) =>
    invocation.touch('write', parameters.paths(...PATH), {
      appends: isOneOf(invocation.run.program, 'add-content ac') || parameters.has('append') || undefined,
    }),
  ),
  'new-item ni': cmdlet((invocation, parameters) => {
    const paths = parameters.paths(...PATH);
    const isFolder = /^d/i.test(parameters.get('itemtype') ?? '');
    if (isFolder) for (const path of paths) invocation.creates(path);
    else invocation.touch('write', paths, { how: parameters.has('force') ? undefined : 'create' });
    return paths.join(LIST_SEPARATOR);
  }),
  'split-path': cmdlet((invocation, parameters) => {
    const [path = UNKNOWN] = parameters.paths(...PATH);
    return parameters.has('leaf') ? baseName(path) : parentOf(invocation.resolve(path));
  }),
  'new-guid get-random': () => `${SOME}.tmp`,
  'copy-item cpi copy cp': transfer(false),
  'move-item mi move mv rename-item ren rni': transfer(true),
  'set-location sl cd chdir': cmdlet((invocation, parameters) =>
    changeFolder(invocation, parameters.paths(...PATH)[0]),
  ),
  'push-location pushd': cmdlet((invocation, parameters) => {
    invocation.scope.folderStack.push(invocation.scope.cwd);
    return changeFolder(invocation, parameters.paths(...PATH)[0] ?? '.');
  }),
  'pop-location': (invocation) => changeFolder(invocation, invocation.scope.folderStack.pop() ?? UNKNOWN),
  'get-location gl pwd': (invocation) => invocation.scope.cwd,
  'invoke-webrequest iwr invoke-restmethod irm': cmdlet((invocation, parameters) => {
    invocation.mayChangeAnything();
    invocation.touch('write', parameters.get('outfile'));
    return DOWNLOAD;
  }),
  'invoke-expression iex': (invocation) =>
    invocation.evaluate(invocation.args.at(-1) ?? invocation.run.stdin ?? '', invocation.scope, 'powershell'),
  'start-process saps start': (invocation) => {
    const words = invocation.args.filter(
      (word) => !/^-(?:filepath|argumentlist|wait|nonewwindow|passthru)$/i.test(word),
    );
    return invocation.evaluate(words.join(' ').replaceAll(LIST_SEPARATOR, ' '), invocation.scope.fork(), 'cmd');
  },
  'write-output write-host echo': (invocation) => invocation.args.join(' '),
  'test-path measure-object format-table format-list out-string out-null get-process get-command get-date if else elseif foreach foreach-object % try catch finally while':
    () => {},
});
