import type { Captor, Place, Run } from './types';

/** A folder in a container, and the folder of this machine that it shows. A named volume has none. */
export interface Mount {
  inside: string;
  outside: string | undefined;
  isReadOnly: boolean;
}

const MAX_REMEMBERED = 64;

/** A copy with one more item. The oldest are forgotten, so that a long script takes linear time. */
export const followedBy = <T>(list: readonly T[] | undefined, item: T): T[] => [
  ...(list ?? []).slice(1 - MAX_REMEMBERED),
  item,
];

/** What one shell process knows. A variable holds several values when it is an array or depends on a condition. */
export class Scope {
  previousCwd: string | undefined;
  uncheckedCd: Run['uncheckedCd'];
  exitsOnError = false;
  /** Inside a branch, an assignment adds to the values that the variable may have. */
  isConditional = false;
  /** A path that an enclosing test found missing. */
  absent: string | undefined;
  /** Output goes into the environment, as in `export $(cat .env)`. */
  isLoading = false;
  /** Output goes into a variable or an argument. */
  isCaptured = false;
  /** What would take the output of a substitution that started now. */
  nextCaptor: Captor | undefined;
  /** What each run that starts here is told of its surroundings. */
  around: Pick<Run, 'captor' | 'succeeded' | 'environment' | 'isRepeated'> = {};
  /** Known for a container that this command starts. */
  mounts: readonly Mount[] | undefined;
  /** `$0`, then the arguments. Unknown at the top level. */
  positional: readonly string[] | undefined;
  readonly folderStack: string[] = [];
  private readonly variables = new Map<string, readonly string[]>();

  constructor(
    public cwd: string,
    readonly place: Place,
    private readonly parent?: Scope,
  ) {}

  get(name: string): readonly string[] | undefined {
    if (name === 'PWD') return [this.cwd];
    if (name === 'OLDPWD') return this.previousCwd === undefined ? undefined : [this.previousCwd];
    return this.variables.get(name) ?? this.parent?.get(name);
  }

  set(name: string, values: readonly string[]): void {
    this.variables.set(name, values);
  }

  exports(assignment: string): void {
    this.around = { ...this.around, environment: followedBy(this.around.environment, assignment) };
  }

  /** For a subshell or a child process. */
  fork(): Scope {
    const { previousCwd, uncheckedCd, exitsOnError, absent, isLoading, isCaptured, mounts, positional } = this;
    const inherited = { previousCwd, uncheckedCd, exitsOnError, absent, isLoading, isCaptured, mounts, positional };
    return Object.assign(new Scope(this.cwd, this.place, this), inherited, { around: this.around });
  }
}
