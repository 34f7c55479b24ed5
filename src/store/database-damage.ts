import { existsSync, renameSync } from 'node:fs';
import { messageOf } from '../lib/text/problem';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export const primaryCodeOf = (error: unknown): number => ((error as { errcode?: number } | null)?.errcode ?? 0) & 0xff;

export const isDamage = (error: unknown): boolean => [SQLITE_CORRUPT, SQLITE_NOTADB].includes(primaryCodeOf(error));

/** Renames a damaged database with its journal, so that a new one can start. Returns the error that tells of it. */
export function setAside(file: string, cause: unknown): Error {
  const aside = `${file}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  return new Error(
    `A database was damaged (${messageOf(cause)}), so a new one was started. Nothing was deleted: the old one is ${aside}.`,
  );
}
