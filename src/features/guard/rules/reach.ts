import { TimeSlice } from '../../../lib/async/time-slice';
import { DEEP, isLiteral, isUnknown, SOME, STAR, spell, UNKNOWN } from '../../../lib/shell/marks';
import { childOf, literalPart, normalizePath, parentOf } from '../../../lib/shell/paths';
import type { Touch } from '../../../lib/shell/types';
import { matchesSegments, matchesText, mayMatchBelow } from '../../../lib/shell/wildcard';
import type { FolderLayout } from '../folder-layout';
import { segmentsOf } from './protected-paths';

export const MAX_SEARCHED_ENTRIES = 200_000;

/** What one touch can get at. */
export class Reach {
  /** Where the named path is on disk. A wildcard stays in it. */
  readonly path: string;
  /** The named path as written, as its folder's symlinks place it, and as its own does. */
  readonly spellings: string[];
  /** The folder that the wildcards start in, or the path itself. */
  readonly start: string;
  /** Matches every path that is affected. */
  private readonly pattern: string[];

  constructor(
    private readonly layout: FolderLayout,
    readonly touch: Touch,
  ) {
    const { written, how, recursive } = touch;
    const [, folder = '', name = ''] = /^(.*\/)([^/]*)$/s.exec(written) ?? [];
    const followed = layout.locate(written);
    const isName = !/^\.{0,2}$/.test(name) && !isUnknown(written[0] as string);
    const entry = isName ? layout.key(childOf(layout.locate(folder), name)) : followed;
    this.path = how === 'unlink' || how === 'move' ? entry : followed;
    const lexical = written.includes('/..') ? this.path : layout.key(normalizePath(written));
    this.spellings = [...new Set([this.path, entry, lexical])];
    // The shell passes on a pattern that matches nothing, so app/[id]/page.tsx may be just that.
    if (/^[^\uFDD0\uFDD1\uFDD3-\uFDD7]*$/.test(written) && !isLiteral(written))
      this.spellings.push(layout.locate(spell(written)));
    this.start = literalPart(this.path);
    this.pattern = [...segmentsOf(this.path.replaceAll(UNKNOWN, SOME)), ...(recursive ? [DEEP] : [])];
  }

  /** More than one file may be affected. */
  get isWide(): boolean {
    if (isUnknown(this.path[0] as string)) return false;
    return (
      !isLiteral(this.path) ||
      (this.touch.recursive === true && this.layout.disk.entry(this.path)?.isDirectory() === true)
    );
  }

  get isDeep(): boolean {
    return this.pattern.includes(DEEP);
  }

  private isLeftOut(path: string): boolean {
    const { except = [] } = this.touch;
    const isGlobstar = this.path.includes(DEEP) && this.path.includes(STAR);
    if (except.length === 0 && !isGlobstar) return false;
    const names = this.layout.fold(path.slice(this.start.length)).split('/');
    // The shell's `**`, unlike find, stays out of hidden folders.
    const isHidden = (name: string): boolean => name[0] === '.' && !this.pattern.includes(name);
    if (isGlobstar && names.slice(0, -1).some(isHidden)) return true;
    return except.some((pattern) => names.some((name) => matchesText(this.layout.fold(pattern), name)));
  }

  /** Whether an existing path is affected. A copy overwrites only what its source holds. */
  includes(path: string): boolean {
    if (!matchesSegments(this.pattern, segmentsOf(path)) || this.isLeftOut(path)) return false;
    const { disk } = this.layout;
    const { from } = this.touch;
    // Without -r, programs pass over the folders that a wildcard finds.
    if (!this.isDeep && this.touch.how !== 'permissions' && disk.entry(path)?.isDirectory()) return false;
    if (from === undefined) return true;
    const [source, target] = isLiteral(from) ? [from, this.path] : [parentOf(from), parentOf(this.path)];
    return !isLiteral(source + target) || disk.exists(childOf(source, path.slice(target.length)));
  }

  /**
   * Calls `visit` with each existing path that is affected, going only into the folders that `enters` accepts.
   * Returns false if there were too many to look at.
   */
  async search(enters: (folder: string, name: string) => boolean, visit: (path: string) => void): Promise<boolean> {
    const { layout } = this;
    const folders = [this.start];
    // A cached listing resolves at once, so other sessions' events must be let in explicitly.
    const slice = new TimeSlice();
    let seen = 0;
    for (const folder of folders) {
      const entries = await layout.disk.list(folder);
      seen += entries.length;
      if (seen > MAX_SEARCHED_ENTRIES) return false;
      for (const entry of entries) {
        if (slice.isUsedUp) await slice.pause();
        const path = layout.key(childOf(folder, entry.name));
        if (this.includes(path)) visit(path);
        // The shell follows a symlink in the middle of a pattern. A recursive walk does not.
        const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && !this.isDeep);
        if (!isFolder || !mayMatchBelow(this.pattern, segmentsOf(path)) || this.isLeftOut(path)) continue;
        if (enters(path, entry.name)) folders.push(path);
      }
    }
    return true;
  }

  /** A path found by `search`, and where it leads if the program follows it. */
  spellingsOf(found: string): string[] {
    const { how, recursive } = this.touch;
    if (this.isDeep && recursive) return [found];
    const entry = childOf(this.layout.locate(parentOf(found)), found.slice(found.lastIndexOf('/') + 1));
    return [...new Set(how === 'unlink' || how === 'move' ? [found, entry] : [found, this.layout.locate(found)])];
  }
}
