import { join, relative, sep } from 'node:path';
import { TimeSlice } from '../../../lib/async/time-slice';
import { isWithin } from '../../../lib/system/folders';
import { type ObjectFormat, type PatchSide, patchOf } from '../../../lib/text/git-patch';
import { maskedLinesOf } from '../../../lib/text/secrets/lines';
import { commonGitFolder, gitFolder, readLine } from '../../../store/projects';
import type { Version } from '../authorship/take-back';
import { onDisk } from '../paths';
import { sideOf } from '../sides';
import { typeOf } from '../store/entries';
import type { Vault } from '../store/vault';
import { savedBytes } from './line-counts';
import type { NetFile } from './net-files';
import { withSecrets } from './secrets';

export interface Patch {
  /** One for each file. */
  parts: Uint8Array[];
  /** The paths that are left out because a version of them is not saved. */
  unsaved: string[];
}

function objectFormatOf(root: string): ObjectFormat {
  const config = readLine(join(commonGitFolder(gitFolder(root)), 'config')) ?? '';
  return /^\s*objectformat\s*=\s*sha256/im.test(config) ? 'sha256' : 'sha1';
}

const gitModeOf = (mode: number): PatchSide['mode'] =>
  typeOf(mode) === 'link' ? '120000' : mode & 0o100 ? '100755' : '100644';

/** Adds how the lines of each side read without secrets. */
function hidingSecrets(vault: Vault, { path, before, after }: NetFile): (side: PatchSide) => PatchSide {
  const comparison = { before: sideOf(vault.db, before), after: sideOf(vault.db, after) };
  const { secrets = [] } = withSecrets(vault, path, comparison);
  return (side) => {
    const lineOf = maskedLinesOf(side.bytes.toString(), secrets);
    return { ...side, shownLine: (at) => Buffer.from(`${lineOf(at + 1)}\n`) };
  };
}

/** A file that was moved into or out of `root` is a new or a deleted one there. */
export async function patchOfFiles(vault: Vault, files: NetFile[], root: string, view: PatchView): Promise<Patch> {
  const format = view === 'exact' ? objectFormatOf(root) : undefined;
  const sideAt = (path: string, version: Version): PatchSide | undefined | 'unsaved' => {
    if (version.mode === 0 || !isWithin(path, root)) return undefined;
    const bytes = savedBytes(vault.db, version, Number.POSITIVE_INFINITY);
    const name = onDisk(relative(root, path).replaceAll(sep, '/'));
    return bytes ? { path: Buffer.from(name), mode: gitModeOf(version.mode), bytes } : 'unsaved';
  };
  const patch: Patch = { parts: [], unsaved: [] };
  const time = new TimeSlice();
  for (const file of files) {
    const [before, after] = [sideAt(file.renamedFrom ?? file.path, file.before), sideAt(file.path, file.after)];
    if (before === 'unsaved' || after === 'unsaved') patch.unsaved.push(file.path);
    else {
      const shown = view === 'masked' ? hidingSecrets(vault, file) : (side: PatchSide): PatchSide => side;
      patch.parts.push(patchOf(before && shown(before), after && shown(after), format));
    }
    if (time.isUsedUp) await time.pause();
  }
  return patch;
}

/** Only `exact` can be applied. The others are for reading, and leave binary contents out. */
export type PatchView = 'exact' | 'readable' | 'masked';
