import { isLiteral, isUnknown, SOME, STAR, toGlob } from './marks';
import { readCommand } from './read-command';
import type { Access, ShellContext } from './types';

export interface PathEffect {
  /** Absolute, with forward slashes. It need not exist, and may be a folder. A glob has its literal parts escaped. */
  path: string;
  isGlob: boolean;
  access: Access;
  /** Everything inside a folder is affected too. */
  recursive: boolean;
}

export interface CommandEffects {
  /** Every program is known, and none changes a file. */
  readOnly: boolean;
  /** The paths that the command line names. A program may change others. */
  paths: PathEffect[];
}

type Context = Pick<ShellContext, 'cwd' | 'home' | 'dialect'>;

let last: { command: string; context: Context; effects: CommandEffects } | undefined;

/** What a command line would do to files on this machine. Asking again about the same command costs nothing. */
export function commandEffects(command: string, { cwd, home, dialect }: Context): CommandEffects {
  const isSame = last?.context.cwd === cwd && last.context.home === home && last.context.dialect === dialect;
  if (last && isSame && last.command === command) return last.effects;
  const context = { cwd, home, dialect };
  const { readOnly, touches } = readCommand(command, context);
  const paths = touches
    .filter(({ path, run }) => run.place === 'here' && !isUnknown(path))
    .map(({ path, access, recursive = false }) => {
      const isGlob = !isLiteral(path);
      return { path: isGlob ? toGlob(path.replaceAll(SOME, STAR)) : path, isGlob, access, recursive };
    });
  last = { command, context, effects: { readOnly, paths } };
  return last.effects;
}
