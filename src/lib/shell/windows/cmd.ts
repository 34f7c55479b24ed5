import { changeFolder } from '../bash/builtins';
import { markWildcards, UNKNOWN } from '../marks';
import { byName } from '../options';
import { baseName, parentOf } from '../paths';
import type { Invocation, Program, ScriptReader } from '../reader';
import { below } from '../search';

export const windowsPath = (word: string): string =>
  markWildcards(
    word
      .replace(/^\\\\\?\\(?=[a-z]:)/i, '')
      .replaceAll('\\', '/')
      .replaceAll('[', '\\['),
  );

const isSwitch = (word: string): boolean => /^(?:\/\/?[a-z](?::\S*)?)+$/i.test(word);
const paths = (invocation: Invocation): string[] => invocation.args.filter((word) => !isSwitch(word)).map(windowsPath);
const isRecursive = (invocation: Invocation): boolean =>
  invocation.args.some((word) => isSwitch(word) && /\/s/i.test(word));

const COMMANDS = byName<Program>({
  'rd rmdir': (invocation) =>
    invocation.touch('delete', paths(invocation), { recursive: isRecursive(invocation), how: 'unlink' }),
  'del erase': (invocation) => {
    const everywhere = (path: string): string => below(parentOf(invocation.resolve(path)), baseName(path));
    invocation.touch('delete', isRecursive(invocation) ? paths(invocation).map(everywhere) : paths(invocation), {
      recursive: isRecursive(invocation),
    });
  },
  'cd chdir': (invocation) => changeFolder(invocation, paths(invocation)[0] ?? '.'),
  type: (invocation) => invocation.touch('read', paths(invocation)),
  copy: (invocation) => invocation.spawn(['cp', ...paths(invocation)]),
  'move ren': (invocation) => invocation.spawn(['mv', ...paths(invocation)]),
});

/** The line that `cmd /c` is given. */
export const readCmd: ScriptReader = (reader, script, scope) => {
  for (const [source] of script.matchAll(/(?:"[^"]*"?|[^"&|\n])+/g)) {
    const expanded = source.replace(/%(\w+)%/g, (_, name: string) => scope.get(name.toUpperCase())?.[0] ?? UNKNOWN);
    const words = Array.from(expanded.matchAll(/(?:"[^"]*"?|[^\s"])+/g), ([word]) => word.replaceAll('"', ''));
    const invocation = reader.prepare(words, scope, undefined, source.trim());
    const redirectAt = words.findIndex((word) => /^>>?$/.test(word));
    if (redirectAt > 0)
      invocation.touch('write', windowsPath(words[redirectAt + 1] ?? ''), {
        appends: words[redirectAt] === '>>' || undefined,
      });
    if (words.length > 0) reader.start(invocation, COMMANDS.get(invocation.run.program));
  }
  return UNKNOWN;
};
