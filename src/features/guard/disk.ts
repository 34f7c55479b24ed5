import {
  closeSync,
  type Dirent,
  lstatSync,
  openSync,
  promises,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs';
import { isLiteral, isUnknown } from '../../lib/shell/marks';
import { baseName, childOf, joinPath, normalizePath, parentOf, SHARE, withSlashes } from '../../lib/shell/paths';
import { matchesText } from '../../lib/shell/wildcard';
import { isAccessRefused } from '../../lib/system/access';
import { realPath } from '../../lib/system/real-path';
import { codeOf } from '../../lib/text/problem';

const IS_WINDOWS = process.platform === 'win32';
const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4_096;
const HEAD_BYTES = 16_384;

/** A path that cannot be looked at is one that the call cannot use either. */
function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Whether a folder answers to another spelling of its name. */
function ignoresCase(folder: string): boolean {
  const swapped = folder.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
    letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase(),
  );
  const [one, other] = [folder, swapped].map((path) => orNothing(() => statSync(path, { throwIfNoEntry: false })));
  return swapped !== folder && one !== undefined && one.ino === other?.ino && one.dev === other.dev;
}

/**
 * The highest folder above this one inside which case makes no difference: usually the root on macOS and Windows,
 * /mnt/c on WSL, and none on Linux.
 */
export function caselessFolder(folder: string): string | undefined {
  let top = folder;
  while (top !== parentOf(top) && ignoresCase(top)) top = parentOf(top);
  if (top === folder) return undefined;
  return top === parentOf(top) ? '' : childOf(top, '');
}

interface Refusal {
  folder: string;
  code?: string;
}

/** The file system at one moment. Each call gets a new one, so that no verdict rests on an old answer. */
export class Disk {
  private readonly entries = new Map<string, Stats | undefined>();
  private readonly listings = new Map<string, Promise<Dirent[]>>();
  private readonly reals = new Map<string, string>();

  private readonly refusals: Refusal[] = [];

  /** Of a symlink itself. */
  entry(path: string): Stats | undefined {
    if (!this.entries.has(path)) {
      this.entries.set(path, isLiteral(path) ? orNothing(() => lstatSync(path, { throwIfNoEntry: false })) : undefined);
    }
    return this.entries.get(path);
  }

  exists(path: string): boolean {
    return this.entry(this.real(path)) !== undefined;
  }

  isFolder(path: string): boolean {
    return this.entry(this.real(path))?.isDirectory() ?? false;
  }

  /** Follows symlinks, dangling ones too, and takes `..` from where a link led. The path need not exist. */
  real(path: string, links = { left: MAX_LINKS }): string {
    if (isUnknown(path[0] ?? '')) return normalizePath(path);
    // Most paths share their folders with one that was asked about before.
    const unknown: string[] = [];
    let current: string | undefined;
    for (let start = path; current === undefined; start = start.slice(0, start.lastIndexOf('/'))) {
      current = start.includes('/') ? this.reals.get(start) : `${start}/`;
      if (IS_WINDOWS && SHARE.exec(start)?.[0] === start) current = start;
      if (current === undefined) unknown.push(start);
    }
    for (const start of unknown.reverse()) {
      current = this.step(current, start.slice(start.lastIndexOf('/') + 1), links);
      if (start.length < MAX_PATH_LENGTH) this.reals.set(start, current);
    }
    return current;
  }

  private step(folder: string, name: string, links: { left: number }): string {
    if (name === '' || name === '.') return folder;
    if (name === '..') return parentOf(folder);
    const path = childOf(folder, name);
    if (path.length > MAX_PATH_LENGTH || !this.entry(folder)) return path;
    // A short name, such as PROGRA~1. The temp folder is often given in this form.
    if (IS_WINDOWS && /~\d/.test(name)) return withSlashes(realPath(path));
    if (!this.entry(path)?.isSymbolicLink() || links.left-- <= 0) return path;
    return this.real(joinPath(folder, withSlashes(orNothing(() => readlinkSync(path)) ?? name)), links);
  }

  /** The start of a regular file. */
  head(path: string): string | undefined {
    if (!this.entry(this.real(path))?.isFile()) return undefined;
    return orNothing(() => {
      const file = openSync(path, 'r');
      try {
        const bytes = Buffer.alloc(HEAD_BYTES);
        return bytes.toString('latin1', 0, readSync(file, bytes));
      } finally {
        closeSync(file);
      }
    });
  }

  /** All of a regular file, unless it is larger than the limit. */
  text(path: string, maxBytes: number): string | undefined {
    const entry = this.entry(this.real(path));
    return entry?.isFile() && entry.size <= maxBytes ? orNothing(() => readFileSync(path, 'utf8')) : undefined;
  }

  /** The paths that a pattern names, where only its last segment has wildcards. */
  async expand(pattern: string): Promise<string[]> {
    if (isLiteral(pattern)) return [pattern];
    const [folder, name] = [parentOf(pattern), baseName(pattern)];
    const entries = isLiteral(folder) ? await this.list(folder) : [];
    return entries.filter((entry) => matchesText(name, entry.name)).map((entry) => childOf(folder, entry.name));
  }

  /** Off the main thread, so that a large folder holds up no other session. */
  list(folder: string): Promise<Dirent[]> {
    const listing = this.listings.get(folder) ?? promises.readdir(folder, { withFileTypes: true });
    this.listings.set(folder, listing);
    return listing.catch((error: unknown) => {
      if (isAccessRefused(error)) this.refusals.push({ folder, code: codeOf(error) });
      return [];
    });
  }

  /** The folders that `list` gave as empty since the last call, because it was not let in. */
  takeRefusals(): Refusal[] {
    return this.refusals.splice(0);
  }
}
