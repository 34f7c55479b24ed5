import { DOWNLOAD, isLiteral, UNKNOWN } from '../marks';
import type { Invocation, Program } from '../reader';

const LONGEST_FOLDER = 1_024;

export function changeFolder(invocation: Invocation, word: string | undefined): string {
  const { scope } = invocation;
  const from = scope.cwd;
  const to = word === '-' ? scope.previousCwd : word === undefined ? scope.get('HOME')?.[0] : invocation.resolve(word);
  scope.previousCwd = from;
  scope.cwd = to !== undefined && to.length < LONGEST_FOLDER ? to : UNKNOWN;
  // An earlier program may create the folder, so it need not exist yet.
  const mayFail = !scope.exitsOnError && invocation.reader.reading.readOnly && isLiteral(scope.cwd);
  scope.uncheckedCd = mayFail ? { from, to: scope.cwd } : undefined;
  return '';
}

const lines = (invocation: Invocation): string[] => (invocation.run.stdin ?? UNKNOWN).split('\n').filter(Boolean);

/** Commands that change the shell itself. */
export const BUILTINS: Record<string, Program> = {
  'cd chdir': (invocation) => changeFolder(invocation, invocation.options().operands[0]),
  pushd: (invocation) => {
    invocation.scope.folderStack.push(invocation.scope.cwd);
    return changeFolder(invocation, invocation.options().operands[0] ?? UNKNOWN);
  },
  popd: (invocation) => changeFolder(invocation, invocation.scope.folderStack.pop() ?? UNKNOWN),
  // The assignments among their arguments are made while the words are expanded.
  'export declare typeset local readonly': () => '',
  unset: (invocation) => {
    for (const name of invocation.options().operands) invocation.scope.set(name, ['']);
    return '';
  },
  set: (invocation) => {
    const options = invocation.options('-o');
    if (options.has('-e') || options.values('-o').includes('errexit')) invocation.scope.exitsOnError = true;
    if (options.separatorAt !== undefined) invocation.scope.positional = [UNKNOWN, ...options.operands];
  },
  shift: ({ scope }) => {
    scope.positional = scope.positional?.filter((_, index) => index !== 1);
    return '';
  },
  'read mapfile readarray': (invocation) => {
    const names = invocation.options('-d -n -N -p -u').operands;
    for (const name of names) invocation.scope.set(name, names.length === 1 ? lines(invocation) : [UNKNOWN]);
    return '';
  },
  'command builtin noglob nocorrect': (invocation) => {
    const options = invocation.options('', true);
    return options.has('-v -V') ? `${options.operands[0]}\n` : invocation.spawn(options.operands);
  },
  eval: (invocation) => invocation.evaluate(invocation.args.join(' ')),
  'source .': (invocation) => {
    const [file = ''] = invocation.args;
    invocation.touch('read', file, { how: 'load' });
    invocation.mayChangeAnything();
    const script = file === '/dev/stdin' ? invocation.run.stdin : invocation.contentOf(file);
    if (script !== undefined) return invocation.evaluate(script.includes(DOWNLOAD) ? DOWNLOAD : script);
  },
  trap: (invocation) => {
    const [script, signal] = invocation.options().operands;
    if (script && signal) invocation.reader.deferred.push(() => invocation.evaluate(script));
    return '';
  },
};
