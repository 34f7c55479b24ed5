import { BRIEF_WORK, MAX_NESTING, MAX_WORK, NotBrief, PastLimit } from './limits';
import { UNCOMMITTED_FILES } from './listings';
import { isLiteral, UNKNOWN } from './marks';
import { Options } from './options';
import { baseName, isWithin, joinPath, normalizePath, parentOf, resolvePath } from './paths';
import { Scope } from './scope';
import type { Access, Dialect, Place, Reading, Run, ShellContext, Touch, TouchDetails, Unreadable } from './types';

const WORK_PER_RUN = 256;
/** No system accepts a longer path. */
const LONGEST_PATH = 32_767;

/** Records what a program does to files, and returns what it prints if that can be known. */
// biome-ignore lint/suspicious/noConfusingVoidType: most programs print nothing that matters
export type Program = (invocation: Invocation) => string | void;
export type ScriptReader = (reader: Reader, script: string, scope: Scope, origin?: Run) => string;

const STREAMS = /^(?:\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/.*|tcp\/.*|udp\/.*)|-|)$/;

/** Where database containers keep their data. */
const USUAL_VOLUMES = /^(?:\/var\/lib\/(?:postgresql|mysql|mongodb|redis|clickhouse)|\/data|\/bitnami)(?:\/|$)/;

/** `--file=x`, and the ways to tell a database client to run a file. */
const AROUND_FILE_NAME = /^(?:--[\w-]+=|\.read |\\i |source |@)|;$/g;

export function programName(word: string): string {
  return baseName(word.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/^=|\.(?:exe|cmd|com)$/g, '');
}

/** Follows one command line without running it. */
export class Reader {
  readonly reading: Reading = { runs: [], touches: [], created: [], readOnly: true, isComplete: true, detaches: false };
  /** What the command itself has written to each path. */
  readonly files = new Map<string, string>();
  /** For a pattern that `find` printed, the names that it left out. */
  readonly leftOut = new Map<string, readonly string[]>();
  /** What a path that the command made by a move or a symlink stands for. */
  readonly origins = new Map<string, { path: string; isLink: boolean }>();
  /** Exit traps. */
  readonly deferred: (() => void)[] = [];
  private depth = 0;
  private work = 0;

  constructor(
    readonly context: ShellContext,
    private readonly programOf: (name: string) => Program,
    readonly dialects: Record<Dialect | 'cmd', ScriptReader>,
  ) {}

  spend(work: number): void {
    this.work += work;
    if (this.work > BRIEF_WORK && this.context.isBrief) throw new NotBrief();
    if (this.work > MAX_WORK) throw new PastLimit('work');
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) throw new PastLimit('nesting');
    const result = read();
    this.depth--;
    return result;
  }

  giveUp(why: Unreadable): void {
    this.reading.unreadable ??= why;
    this.reading.readOnly = false;
    this.reading.isComplete = false;
  }

  /** A call that is not yet recorded as a run. */
  prepare(words: readonly string[], scope: Scope, stdin: string | undefined, source: string): Invocation {
    this.spend(WORK_PER_RUN + words.length + scope.cwd.length);
    const [name = '', ...args] = words;
    const { cwd, uncheckedCd, place } = scope;
    const isAfterChange = !this.reading.readOnly;
    const program = programName(name);
    const run = { program, args, cwd, uncheckedCd, stdin, place, source, isAfterChange, ...scope.around };
    return new Invocation(this, scope, run, name);
  }

  start(invocation: Invocation, program: Program = this.programOf(invocation.run.program)): string {
    this.reading.runs.push(invocation.run);
    this.reading.detaches ||= /^(?:nohup|setsid|disown|tmux|screen|at|batch|systemd-run)$/.test(invocation.run.program);
    return program(invocation) ?? invocation.unknownOutput();
  }
}

/** One run, as the table entry of its program sees it. */
export class Invocation {
  constructor(
    readonly reader: Reader,
    readonly scope: Scope,
    readonly run: Run,
    /** The program as written. */
    readonly name: string,
  ) {}

  get args(): readonly string[] {
    return this.run.args;
  }

  options(valued?: string, untilOperand?: boolean): Options {
    return new Options(this.args, valued, untilOperand);
  }

  resolve(word: string): string {
    return resolvePath(this.scope.cwd, this.inSystemForm(word));
  }

  /** Git Bash shows Windows' temp folder as /tmp. */
  private inSystemForm(word: string): string {
    const { windowsTemp } = this.reader.context;
    return windowsTemp && this.scope.place === 'here' ? word.replace(/^\/tmp(?=\/|$)/, () => windowsTemp) : word;
  }

  touch(access: Access, words: string | readonly string[] | undefined, details: TouchDetails = {}): void {
    const { cwd, uncheckedCd, absent, isLoading } = this.scope;
    for (const word of typeof words === 'string' ? [words] : (words ?? [])) {
      if (word.length > LONGEST_PATH || STREAMS.test(word)) continue;
      const written = joinPath(cwd, this.inSystemForm(word));
      this.reader.spend(written.length);
      const path = normalizePath(written);
      const how =
        access === 'read' && isLoading ? 'load' : access === 'write' && path === absent ? 'create' : details.how;
      const ifCdFails = uncheckedCd && {
        folder: uncheckedCd.to,
        path: resolvePath(uncheckedCd.from, this.inSystemForm(word)),
      };
      const except = details.except?.length ? details.except : this.reader.leftOut.get(word);
      const touch: Touch = { access, path, written, ifCdFails, run: this.run, ...details, except, how };
      if (word === UNCOMMITTED_FILES) touch.isUncommitted = true;
      const touches = this.scope.place === 'container' ? this.throughMounts(touch) : [touch, ...this.atOrigin(touch)];
      this.reader.reading.touches.push(...touches);
      if (access !== 'read') this.reader.reading.readOnly = false;
    }
  }

  /** An access to a path that this command moved or linked also counts for the file's original path. */
  private atOrigin(touch: Touch): Touch[] {
    const { origins } = this.reader;
    if (origins.size === 0) return [];
    for (let made = touch.path; made !== parentOf(made); made = parentOf(made)) {
      this.reader.spend(made.length);
      const origin = origins.get(made);
      if (!origin) continue;
      // The destination of a move may have been a folder already, with other things in it.
      const isDelete = touch.access === 'delete' && touch.how !== 'move' && made === touch.path;
      const isLinkItself = made === touch.written && (touch.how === 'unlink' || touch.how === 'move');
      if (origin.isLink ? isLinkItself : !isDelete) return [];
      const path = origin.path + touch.path.slice(made.length);
      return [{ ...touch, path, written: path, ifCdFails: undefined }];
    }
    return [];
  }

  /** The effect on this machine of a file access inside a container. */
  private throughMounts(touch: Touch): Touch[] {
    const { mounts } = this.scope;
    if (!mounts) return [{ ...touch, isVolume: USUAL_VOLUMES.test(touch.path) }];
    return mounts.flatMap(({ inside, outside, isReadOnly }): Touch[] => {
      if (isReadOnly && touch.access !== 'read') return [];
      const isInside = isWithin(touch.path, inside);
      if (!isInside && !(touch.recursive && isWithin(inside, touch.path))) return [];
      if (outside === undefined) return [{ ...touch, isVolume: true }];
      const path = resolvePath(outside, `./${isInside ? touch.path.slice(inside.length) : ''}`);
      return [{ ...touch, path, written: path, ifCdFails: undefined, run: { ...touch.run, place: 'here' } }];
    });
  }

  mayChangeAnything(): void {
    this.reader.reading.readOnly = false;
    this.reader.reading.isComplete = false;
  }

  creates(word: string): void {
    if (this.scope.place === 'here') this.reader.reading.created.push(this.resolve(word));
    this.mayChangeAnything();
  }

  contentOf(word: string): string | undefined {
    return this.reader.files.size > 0 ? this.reader.files.get(this.resolve(word)) : undefined;
  }

  stores(word: string, content: string, appends = false): void {
    if (!isLiteral(word) || STREAMS.test(word)) return;
    // Unknown output must not swallow the first word of what is appended to it.
    const text = content.endsWith(UNKNOWN) ? `${content}\n` : content;
    this.reader.files.set(this.resolve(word), (appends ? (this.contentOf(word) ?? '') : '') + text);
  }

  /** Notes the files that this command has written and now gives to the program. */
  takesWrittenFiles(): void {
    this.run.files = this.args.flatMap((word) => this.contentOf(word.replace(AROUND_FILE_NAME, '')) ?? []);
    for (const text of this.run.files) this.reader.spend(text.length);
  }

  /** Output keeps the mark of a download, or of git's list of changed files, through any filter. */
  unknownOutput(): string {
    if (this.run.stdin === UNCOMMITTED_FILES) return UNCOMMITTED_FILES;
    return this.run.stdin?.match(/\uFDD7/)?.[0] ?? UNKNOWN;
  }

  /** Starts another program, as `sudo` and `xargs` do. */
  spawn(words: readonly string[], scope: Scope = this.scope, stdin: string | undefined = this.run.stdin): string {
    if (words.length === 0) return UNKNOWN;
    return this.reader.nested(() => this.reader.start(this.reader.prepare(words, scope, stdin, this.run.source)));
  }

  /** Runs a script in a new shell. */
  script(text: string, positional: readonly string[] = [UNKNOWN], dialect: Dialect | 'cmd' = 'bash'): string {
    return this.evaluate(text, Object.assign(this.scope.fork(), { positional }), dialect);
  }

  evaluate(text: string, scope: Scope = this.scope, dialect: Dialect | 'cmd' = 'bash'): string {
    this.reader.spend(text.length);
    return this.reader.nested(() => this.reader.dialects[dialect](this.reader, text, scope, this.run));
  }

  /** The scope of a program that is started for each of these items. */
  eachOf(items: readonly string[]): Scope {
    if (items.every(isLiteral)) return this.scope;
    return Object.assign(this.scope.fork(), { around: { ...this.scope.around, isRepeated: true } });
  }

  /** The same call, started in another folder. */
  in(folder: string | undefined): Invocation {
    if (folder === undefined) return this;
    const scope = Object.assign(this.scope.fork(), { cwd: this.resolve(folder), uncheckedCd: undefined });
    return new Invocation(this.reader, scope, this.run, this.name);
  }

  elsewhere(place: Place): Scope {
    this.mayChangeAnything();
    return new Scope(UNKNOWN, place);
  }
}
