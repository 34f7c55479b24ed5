import { DOWNLOAD, isLiteral, UNKNOWN } from '../marks';
import type { Call, Program } from '../reader';

const LONGEST_FOLDER = 1_024;

export function changeFolder(call: Call, word: string | undefined): string {
  const { scope } = call;
  const from = scope.cwd;
  const to = word === '-' ? scope.previousCwd : word === undefined ? scope.get('HOME')?.[0] : call.resolve(word);
  scope.previousCwd = from;
  scope.cwd = to !== undefined && to.length < LONGEST_FOLDER ? to : UNKNOWN;
  // After a program that may have made the folder, its absence now says nothing.
  const mayFail = !scope.exitsOnError && call.reader.reading.readOnly && isLiteral(scope.cwd);
  scope.uncheckedCd = mayFail ? { from, to: scope.cwd } : undefined;
  return '';
}

const lines = (call: Call): string[] => (call.run.stdin ?? UNKNOWN).split('\n').filter(Boolean);

/** Commands that change the shell itself. */
export const BUILTINS: Record<string, Program> = {
  'cd chdir': (call) => changeFolder(call, call.options().operands[0]),
  pushd: (call) => {
    call.scope.folderStack.push(call.scope.cwd);
    return changeFolder(call, call.options().operands[0] ?? UNKNOWN);
  },
  popd: (call) => changeFolder(call, call.scope.folderStack.pop() ?? UNKNOWN),
  // The assignments among their arguments are made while the words are expanded.
  'export declare typeset local readonly': () => '',
  unset: (call) => {
    for (const name of call.options().operands) call.scope.set(name, ['']);
    return '';
  },
  set: (call) => {
    const options = call.options('-o');
    if (options.has('-e') || options.values('-o').includes('errexit')) call.scope.exitsOnError = true;
    if (options.separatorAt !== undefined) call.scope.positional = [UNKNOWN, ...options.operands];
  },
  shift: ({ scope }) => {
    scope.positional = scope.positional?.filter((_, index) => index !== 1);
    return '';
  },
  'read mapfile readarray': (call) => {
    const names = call.options('-d -n -N -p -u').operands;
    for (const name of names) call.scope.set(name, names.length === 1 ? lines(call) : [UNKNOWN]);
    return '';
  },
  'command builtin noglob nocorrect': (call) => {
    const options = call.options('', true);
    return options.has('-v -V') ? `${options.operands[0]}\n` : call.spawn(options.operands);
  },
  eval: (call) => call.evaluate(call.args.join(' ')),
  'source .': (call) => {
    const [file = ''] = call.args;
    call.touch('read', file, { how: 'load' });
    call.mayChangeAnything();
    const script = file === '/dev/stdin' ? call.run.stdin : call.contentOf(file);
    if (script !== undefined) return call.evaluate(script.includes(DOWNLOAD) ? DOWNLOAD : script);
  },
  trap: (call) => {
    const [script, signal] = call.options().operands;
    if (script && signal) call.reader.deferred.push(() => call.evaluate(script));
    return '';
  },
};
