import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { TimeSlice } from '../../../lib/async/time-slice';
import { Problem } from '../../../lib/text/problem';
import type { Database } from '../../../store/database';
import { raiseEpoch } from './epoch';
import { endOfPart, SPLIT_ABOVE } from './split';

export type ContentKind = 'text' | 'binary' | 'database';

/** Bytes made ready for the store. Doing so outside the transaction keeps the write lock short. */
export interface Packed {
  bytes: Buffer;
  hash: Buffer;
  data?: Buffer;
  parts?: Packed[];
}

const SNIFFED_BYTES = 8000;
/** After this many parts in a row that do not shrink, only one in so many is tried. */
const HOPELESS_PARTS = 8;

const hashOf = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();

export function kindOf(bytes: Buffer): ContentKind {
  if (!bytes.subarray(0, SNIFFED_BYTES).includes(0)) return 'text';
  return bytes.toString('latin1', 0, 16) === 'SQLite format 3\0' ? 'database' : 'binary';
}

function compress(bytes: Buffer): Buffer {
  // Most files are small, and setting up zlib's full-size tables costs more than compressing them.
  const windowBits = Math.max(9, Math.min(15, 32 - Math.clz32(bytes.length)));
  const chunkSize = Math.max(64, bytes.length);
  const deflated = deflateRawSync(bytes, { level: 3, windowBits, memLevel: windowBits - 7, chunkSize });
  return deflated.length < bytes.length ? deflated : bytes;
}

const idOf = (db: Database, hash: Buffer): number | undefined =>
  db.get<{ id: number }>('SELECT id FROM contents WHERE hash = ?', hash)?.id;

export async function pack(db: Database, bytes: Buffer): Promise<Packed> {
  const hash = hashOf(bytes);
  if (idOf(db, hash) !== undefined) return { bytes, hash };
  if (bytes.length <= SPLIT_ABOVE) return { bytes, hash, data: compress(bytes) };
  const parts: Packed[] = [];
  const time = new TimeSlice();
  for (let start = 0, failures = 0; start < bytes.length; ) {
    const slice = bytes.subarray(start, endOfPart(bytes, start));
    const part: Packed = { bytes: slice, hash: hashOf(slice) };
    if (idOf(db, part.hash) === undefined) {
      part.data = failures < HOPELESS_PARTS || failures % HOPELESS_PARTS === 0 ? compress(slice) : slice;
      failures = part.data === slice ? failures + 1 : 0;
    }
    parts.push(part);
    start += slice.length;
    if (time.isUsedUp) await time.pause();
  }
  return parts.length === 1 ? (parts[0] as Packed) : { bytes, hash, parts };
}

/**
 * Call this in the transaction that stores a reference to the result. Cleaning holds the same lock, so it cannot
 * take contents that are being reused, and what it took since `pack` is stored anew.
 */
export function saveContent(db: Database, { bytes, hash, data, parts }: Packed): number {
  const known = idOf(db, hash);
  if (known !== undefined) return known;
  const partIds = parts ? JSON.stringify(parts.map((part) => saveContent(db, part))) : null;
  const stored = parts || bytes.length === 0 ? null : (data ?? compress(bytes));
  return db.run(
    'INSERT INTO contents (hash, kind, size, parts, data) VALUES (?, ?, ?, ?, ?)',
    hash,
    kindOf(bytes),
    bytes.length,
    partIds,
    stored,
  ).id;
}

interface ContentRow {
  hash: Uint8Array | null;
  size: number;
  parts: string | null;
  data: Uint8Array | null;
}

function verified(db: Database, id: number): Buffer | undefined {
  const row = db.get<ContentRow>('SELECT hash, size, parts, data FROM contents WHERE id = ?', id);
  if (!row?.hash) return undefined;
  let bytes: Buffer | undefined;
  if (row.parts) {
    bytes = Buffer.concat((JSON.parse(row.parts) as number[]).flatMap((part) => verified(db, part) ?? []));
  } else {
    const data = Buffer.from(row.data ?? []);
    try {
      bytes = data.length === row.size ? data : inflateRawSync(data);
    } catch {}
  }
  if (bytes && hashOf(bytes).equals(row.hash)) return bytes;
  db.transaction(() => {
    db.run('UPDATE contents SET hash = NULL WHERE id = ?', id);
    // A file that still has these contents is saved again at the next look.
    db.run("UPDATE entries SET stamp = '' WHERE content = ?", id);
    raiseEpoch(db);
  });
  return undefined;
}

export class DamagedContent extends Problem {
  constructor() {
    super('The saved version is damaged, so it was not used.', '保存的版本已损坏，因此未被使用。');
  }
}

/** The bytes, checked against their hash. */
export function loadContent(db: Database, id: number): Buffer {
  const bytes = verified(db, id);
  if (!bytes) throw new DamagedContent();
  return bytes;
}

export interface ContentInfo {
  kind: ContentKind;
  size: number;
}

/** Undefined for contents that are gone or known to be damaged. */
export const contentInfo = (db: Database, id: number | null): ContentInfo | undefined =>
  db.get<ContentInfo>('SELECT kind, size FROM contents WHERE id = ? AND hash IS NOT NULL', id);

export const hasContent = (db: Database, id: number | null, bytes: Buffer): boolean => idOf(db, hashOf(bytes)) === id;
