import type { Place, Run } from './types';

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

  /** For a subshell or a child process. */
  fork(): Scope {
    const { previousCwd, uncheckedCd, exitsOnError, absent, isLoading, positional } = this;
    const child = new Scope(this.cwd, this.place, this);
    return Object.assign(child, { previousCwd, uncheckedCd, exitsOnError, absent, isLoading, positional });
  }
}
