import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { nameOf } from '../paths';
import type { Vault } from '../store/vault';
import { git } from './run';

/** A file as a commit has it. A mode of 0 stands for no file. */
export interface Blob {
  mode: number;
  id: string;
}

export interface BlobChange {
  from: Blob;
  to: Blob;
}

const SUBMODULE = 0o160000;
const SHA1_LENGTH = 40;

/** From a path as git prints it with `-z`, read as Latin-1. */
export const pathIn = (repository: string, listed: string): string =>
  /[^\x20-\x7e]/.test(listed)
    ? join(repository, ...listed.split('/').map((name) => nameOf(Buffer.from(name, 'latin1'))))
    : join(repository, listed);

/** `like` is any id of the same repository, which tells the hash function. */
const objectId = (type: string, bytes: Buffer, like: string): string =>
  createHash(like.length === SHA1_LENGTH ? 'sha1' : 'sha256')
    .update(`${type} ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');

export const withCrlf = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');

/** Whether git would store these bytes as this blob, with line ends converted or not. */
export const isBlob = (bytes: Buffer, { id }: Blob): boolean =>
  objectId('blob', bytes, id) === id ||
  (bytes.includes('\r\n') &&
    objectId('blob', Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), id) === id);

/** The files that differ between two commits, by path. With no `from`, all files of `to`. Empty if git cannot tell. */
export async function changesBetween(
  vault: Vault,
  repository: string,
  from: string | null,
  to: string,
): Promise<Map<string, BlobChange>> {
  const start = from ?? objectId('tree', Buffer.of(), /^[\da-f]+/.exec(to)?.[0] ?? '');
  const listing = await git(vault, repository, ['diff-tree', '-r', '-z', '--no-renames', start, to]);
  const fields = listing?.toString('latin1').split('\0') ?? [];
  const changes = new Map<string, BlobChange>();
  const blob = (mode = '', id = ''): Blob => ({
    mode: Number(`0o${mode}`) === SUBMODULE ? 0 : Number(`0o${mode}`),
    id,
  });
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (fields[at] as string).slice(1).split(' ');
    changes.set(pathIn(repository, fields[at + 1] as string), { from: blob(oldMode, oldId), to: blob(newMode, newId) });
  }
  return changes;
}

/** By id. One that git no longer has is left out. */
export async function readBlobs(vault: Vault, repository: string, blobs: Blob[]): Promise<Map<string, Buffer>> {
  const ids = [...new Set(blobs.flatMap(({ mode, id }) => (mode === 0 ? [] : id)))];
  const found = new Map<string, Buffer>();
  const output =
    ids.length > 0 && (await git(vault, repository, ['cat-file', '--batch'], { input: `${ids.join('\n')}\n` }));
  for (let at = 0; output && at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) found.set(id, output.subarray(start, at - 1));
  }
  return found;
}
