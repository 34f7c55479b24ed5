import { readBash } from './bash/bash';
import { BRIEF_LENGTH, MAX_COMMAND_LENGTH, NotBrief, PastLimit } from './limits';
import { withoutMarks } from './marks';
import { baseName, withSlashes } from './paths';
import { programOf } from './programs';
import { Reader } from './reader';
import { Scope } from './scope';
import type { Reading, ShellContext } from './types';
import { readCmd } from './windows/cmd';
import { readPowerShell } from './windows/powershell';

const DIALECTS = { bash: readBash, powershell: readPowerShell, cmd: readCmd };

/** The variables that are the same for everyone. */
const SYSTEM = new Scope('/', 'here');
for (const [name, value] of Object.entries({
  SHELL: '/bin/bash',
  IFS: ' ',
  SYSTEMDRIVE: 'C:',
  SYSTEMROOT: 'C:/Windows',
  WINDIR: 'C:/Windows',
  PROGRAMFILES: 'C:/Program Files',
  PROGRAMDATA: 'C:/ProgramData',
})) {
  SYSTEM.set(name, [value]);
}

function startingScope({ cwd, home, variables }: ShellContext): Scope {
  const scope = new Scope(withSlashes(cwd), 'here', SYSTEM);
  const temp = variables?.TMPDIR ?? '/tmp';
  const known: [string, string | undefined][] = [
    ['HOME', home],
    ['USERPROFILE', home],
    ['USER', baseName(home)],
    ['USERNAME', baseName(home)],
    ['APPDATA', `${home}/AppData/Roaming`],
    ['LOCALAPPDATA', `${home}/AppData/Local`],
    ['TMPDIR', temp],
    ['TEMP', temp],
    ['TMP', temp],
  ];
  for (const [name, value] of known.concat(Object.entries(variables ?? {}))) {
    if (value !== undefined) scope.set(name, [withSlashes(value)]);
  }
  return scope;
}

/** The programs that a command line would run and the paths they would touch. Nothing is run, and no file is read. */
export function readCommand(command: string, given: ShellContext): Reading {
  const context = { ...given, home: withSlashes(given.home) };
  const reader = new Reader(context, programOf, DIALECTS);
  try {
    if (command.length > MAX_COMMAND_LENGTH) throw new PastLimit('size');
    if (command.length > BRIEF_LENGTH && context.isBrief) throw new NotBrief();
    DIALECTS[context.dialect ?? 'bash'](reader, withoutMarks(command).replace(/^\uFEFF/, ''), startingScope(context));
    for (const trap of reader.deferred) trap();
  } catch (error) {
    // A RangeError is the stack or a string outgrowing the runtime.
    if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
    reader.giveUp({ kind: error instanceof PastLimit ? error.kind : 'nesting' });
  }
  return reader.reading;
}
