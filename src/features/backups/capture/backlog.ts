import { TimeSlice } from '../../../lib/async/time-slice';
import { isWithin } from '../../../lib/system/folders';
import { gitCallsWhere } from '../git/activity';
import { type Blob, changesBetween, pathIn, readBlobs, withCrlf } from '../git/objects';
import { git } from '../git/run';
import { isCommit } from '../git/state';
import { readBytes } from '../read-bytes';
import { MB } from '../sizes';
import { addChange } from '../store/changes';
import { type Packed, pack, saveContent } from '../store/contents';
import { ABSENT, type Entry, isSame, readEntry, stampOf, writeEntry } from '../store/entries';
import type { Vault } from '../store/vault';
import { type Suspect, tryStat, UNREADABLE } from './scan';

/** Fewer files are saved sooner than git can say which are its own. */
const MIN_FILES = 300;
const MAX_FILE_BYTES = MB;
const BATCH_FILES = 100;

interface Owed {
  suspect: Suspect;
  blob: Blob;
  repository: string;
  callId: number;
}

/**
 * The files of a large checkout that are not saved yet. The next call need not wait for them: git holds their
 * contents, so one that is overwritten meanwhile is read from there.
 */
export class Backlog {
  private readonly files = new Map<string, Owed>();

  constructor(private readonly vault: Vault) {}

  get suspects(): Suspect[] {
    return Array.from(this.files.values(), ({ suspect }) => suspect);
  }

  /** Takes over the suspects that are just as a call's checkout left them, and gives the others. */
  async defer(root: string, all: Suspect[]): Promise<Suspect[]> {
    const { vault } = this;
    const suspects = all.filter(
      ({ path, stamp }) => !this.files.has(path) || this.files.get(path)?.suspect.stamp !== stamp,
    );
    if (suspects.length < MIN_FILES) return suspects;
    const call = gitCallsWhere(vault.db, 'events IS NULL AND call_id IN (SELECT call_id FROM open_calls)').findLast(
      ({ repository, activity }) => isWithin(repository, root) && activity.moves.some((move) => !isCommit(move)),
    );
    const [from, to] = [call?.activity.before.head, call?.activity.after.head];
    if (!call || !from || !to) return suspects;
    const { repository, callId } = call;
    const [moved, listing] = await Promise.all([
      changesBetween(vault, repository, from, to),
      git(vault, repository, ['diff-index', '--name-only', '-z', to]),
    ]);
    if (!listing) return suspects;
    const edited = new Set(
      listing
        .toString('latin1')
        .split('\0')
        .map((name) => pathIn(repository, name)),
    );
    const maxBytes = Math.min(MAX_FILE_BYTES, vault.settings.maxFileMb * MB);
    return suspects.filter((suspect) => {
      const { path, size, stamp, wasHidden, isSkipped } = suspect;
      const blob = moved.get(path)?.to;
      const isAsCommitted = blob && !edited.has(path) && (blob.mode === 0) === (stamp === undefined);
      // Only a folder's suspect says whether it is skipped.
      if (!isAsCommitted || size > maxBytes || wasHidden || isSkipped !== undefined || this.files.has(path))
        return true;
      this.files.set(path, { suspect, blob, repository, callId });
      return false;
    });
  }

  /** Saves those of the paths that are owed, as the checkout left them, and lists them under its call. */
  async save(suspects: Suspect[]): Promise<void> {
    const owed = this.files.size === 0 ? [] : suspects.flatMap(({ path }) => this.files.get(path) ?? []);
    const slice = new TimeSlice();
    for (let at = 0; at < owed.length; at += BATCH_FILES) {
      await this.saveBatch(owed.slice(at, at + BATCH_FILES));
      if (slice.isUsedUp) await slice.pause();
    }
  }

  private async saveBatch(batch: Owed[]): Promise<void> {
    const { vault } = this;
    const { db } = vault;
    const found: { owed: Owed; entry: Entry; packed?: Packed }[] = [];
    const onDisk = batch.map(({ suspect }) => (suspect.stamp === undefined ? undefined : readUnchanged(suspect)));
    const overwritten = batch.filter((_, at) => !onDisk[at]).map(({ blob }) => blob);
    const blobs = await readBlobs(vault, (batch[0] as Owed).repository, overwritten);
    for (const [at, owed] of batch.entries()) {
      const { size, stamp = '', mode = 0 } = owed.suspect;
      const blob = blobs.get(owed.blob.id);
      const bytes = onDisk[at] ?? (blob && [blob, withCrlf(blob)].find((each) => each.length === size));
      found.push({
        owed,
        entry: mode === 0 ? ABSENT : { stamp, mode, content: null },
        packed: bytes && (await pack(db, bytes)),
      });
    }
    vault.withoutSync(() => {
      vault.markSyncDue();
      for (const { owed, entry, packed } of found) {
        const { path, known } = owed.suspect;
        const before = readEntry(db, path);
        // Someone else has saved it meanwhile.
        if (this.files.get(path) !== owed || (known !== undefined && known !== before.stamp)) continue;
        const after = { ...entry, content: packed ? saveContent(db, packed) : null };
        writeEntry(db, path, after);
        if (!isSame(before, after)) addChange(db, owed.callId, { path, before, after }, null);
      }
    });
    for (const owed of batch) if (this.files.get(owed.suspect.path) === owed) this.files.delete(owed.suspect.path);
  }
}

/** Undefined if the file has changed since the scan. */
function readUnchanged({ path, stamp }: Suspect): Buffer | undefined {
  const isUnchanged = (stats: ReturnType<typeof tryStat>): boolean =>
    stats !== undefined && stats !== UNREADABLE && stampOf(stats) === stamp;
  const stats = tryStat(path);
  try {
    const bytes = stats && stats !== UNREADABLE && isUnchanged(stats) ? readBytes(path, stats) : undefined;
    return isUnchanged(tryStat(path)) ? bytes : undefined;
  } catch {
    return undefined;
  }
}
