export type Dialect = 'bash' | 'powershell';
export type Access = 'read' | 'write' | 'delete';
/** Where a program runs. `host` is another machine, reached by ssh. */
export type Place = 'here' | 'host' | 'container';

export interface ShellContext {
  cwd: string;
  home: string;
  dialect?: Dialect;
  /** What `git rev-parse --show-toplevel` prints. */
  projectRoot?: string;
  /** On Windows, the folder that Git Bash shows as /tmp. */
  windowsTemp?: string;
  /** Environment variables whose values are known. */
  variables?: Readonly<Record<string, string | undefined>>;
  /** Throw `NotBrief` rather than hold the thread for more than a few milliseconds. */
  isBrief?: boolean;
}

/** Where the output of a substitution goes. */
export type Captor = { variable: string } | { program: string };

/** One program that would start, with wrappers taken off. Words hold the marks of `marks.ts`. */
export interface Run {
  /** Lower case, without its folder or `.exe`. */
  program: string;
  args: readonly string[];
  cwd: string;
  /** The last `cd`, if nothing has checked that it worked. */
  uncheckedCd?: { from: string; to: string };
  stdin?: string;
  /** The file that `<` gives it. */
  stdinFile?: string;
  /** The next program of its pipeline, where that is a simple command. */
  pipedTo?: Run;
  captor?: Captor;
  /** The runs before it in an `&&` list. It starts only if they succeeded. */
  succeeded?: readonly Run[];
  /** Each `NAME=value` that the command puts into its environment. */
  environment?: readonly string[];
  /** An earlier part of the command may have changed files. */
  isAfterChange?: boolean;
  /** It runs once for each item of a list that the command does not spell out. */
  isRepeated?: boolean;
  /** The text of the files it is given, where the command itself wrote them. */
  files?: readonly string[];
  /** For `git push`, the folder that it pushes to, where that is on this machine. */
  remote?: string;
  place: Place;
  /** The part of the command line that it comes from. */
  source: string;
}

export interface TouchDetails {
  /** Everything inside a folder is affected too. */
  recursive?: boolean;
  /**
   * `create` leaves an existing file as it is. `load` reads into the environment, and prints nothing.
   * `unlink` and `move` act on a symlink itself.
   */
  how?: 'create' | 'load' | 'unlink' | 'move' | 'permissions';
  /** What is copied or moved over this path. */
  from?: string;
  /** Marked patterns for names that are left out. */
  except?: readonly string[];
  /** The destination of a copy or a move: if it is a folder, only what lands inside it changes. */
  mayBeFolder?: boolean;
  /** A write that keeps what the file holds. */
  appends?: boolean;
  /** Moved to the system's trash, which is emptied sooner or later. */
  isTrashed?: boolean;
  /** Stands for the files that git lists as untracked or changed. */
  isUncommitted?: boolean;
  /** Inside a container, and in data that outlives it. */
  isVolume?: boolean;
}

/** One access to a file or folder that the command would make. */
export interface Touch extends TouchDetails {
  access: Access;
  /** Absolute and normalised, unless it starts with unknown text. */
  path: string;
  /** Before normalising: `link/..` and `link/` mean something else on disk. */
  written: string;
  /** Where the path lies if an unchecked `cd` to `folder` fails. */
  ifCdFails?: { folder: string; path: string };
  run: Run;
}

export type Unreadable = { kind: 'syntax'; message: string } | { kind: 'size' | 'nesting' | 'work' };

export interface Reading {
  runs: Run[];
  touches: Touch[];
  /** Folders that the command makes itself. */
  created: string[];
  /** Every program is known, and none changes a file. */
  readOnly: boolean;
  /** Every program is known, so `touches` lists all that changes. */
  isComplete: boolean;
  /** Something may go on running after the command returns. */
  detaches: boolean;
  /** Why some or all of the command is missing from the above. */
  unreadable?: Unreadable;
}
