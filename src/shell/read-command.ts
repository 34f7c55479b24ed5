import { readBash } from './bash/bash';
import { withoutMarks } from './marks';
import { baseName, withSlashes } from './paths';
import { programOf } from './programs';
import { MAX_COMMAND_LENGTH, PastLimit, Reader } from './reader';
import { Scope } from './scope';
import type { Reading, ShellContext } from './types';
import { readCmd } from './windows/cmd';
import { readPowerShell } from './windows/powershell';

const DIALECTS = { bash: readBash, powershell: readPowerShell, cmd: readCmd };

function startingScope({ cwd, home, variables }: ShellContext): Scope {
  const scope = new Scope(withSlashes(cwd), 'here');
  const temp = variables?.TMPDIR ?? '/tmp';
  const known = {
    ...{ HOME: home, USERPROFILE: home, USER: baseName(home), USERNAME: baseName(home) },
    ...{ TMPDIR: temp, TEMP: temp, TMP: temp, SYSTEMROOT: 'C:/Windows', WINDIR: 'C:/Windows', SYSTEMDRIVE: 'C:' },
  };
  for (const [name, value] of [...Object.entries(known), ...Object.entries(variables ?? {})]) {
    if (value !== undefined) scope.set(name, [withSlashes(value)]);
  }
  return scope;
}

/** Hands `read` a reader in its starting state, and returns what it recorded. */
export function readWith(given: ShellContext, read: (reader: Reader, scope: Scope) => void): Reading {
  const context = { ...given, home: withSlashes(given.home) };
  const reader = new Reader(context, programOf, DIALECTS);
  try {
    read(reader, startingScope(context));
    for (const trap of reader.deferred) trap();
  } catch (error) {
    // A RangeError is the stack or a string outgrowing the runtime.
    if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
    reader.giveUp({ kind: error instanceof PastLimit ? error.kind : 'nesting' });
  }
  return reader.reading;
}

/** The programs that a command line would run and the paths they would touch. Nothing is run, and no file is read. */
export function readCommand(command: string, context: ShellContext): Reading {
  return readWith(context, (reader, scope) => {
    if (command.length > MAX_COMMAND_LENGTH) reader.giveUp({ kind: 'size' });
    else DIALECTS[context.dialect ?? 'bash'](reader, withoutMarks(command).replace(/^\uFEFF/, ''), scope);
  });
}
