import { mkdirSync, rmSync } from 'node:fs';
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../lib/system/replace-file';
import { tryJsonObject } from '../../lib/text/json-document';

/** A temporary file this old belongs to a write that a crash cut short. */
const ABANDONED_MS = 60_000;

/**
 * Unsaved edits may hold secrets. A browser's storage would show them to the next program on the same port, and the
 * database's journal would keep them after they are discarded, so each window has a private file.
 */
const folderIn = (data: string): string => join(data, 'drafts');
const fileOf = (data: string, windowId: string): string => join(folderIn(data), `${windowId}.json`);

/** `undefined` removes the window's file. */
export async function keepDrafts(data: string, windowId: string, drafts: object | undefined): Promise<void> {
  if (!drafts) return rmSync(fileOf(data, windowId), { force: true });
  mkdirSync(folderIn(data), { recursive: true, mode: 0o700 });
  replaceFile(fileOf(data, windowId), JSON.stringify(drafts), 0o600);
}

async function newestFirst(folder: string): Promise<{ file: string; at: number }[]> {
  const names = await readdir(folder).catch(() => []);
  const found = await Promise.allSettled(
    names.map(async (name) => ({ file: join(folder, name), at: (await stat(join(folder, name))).mtimeMs })),
  );
  return found.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])).sort((a, b) => b.at - a.at);
}

/** Whether a window would be handed drafts. Another window may move or remove a file meanwhile. */
export async function hasKeptDrafts(data: string, read: (value: unknown) => unknown): Promise<boolean> {
  const files = (await newestFirst(folderIn(data))).filter(({ file }) => file.endsWith('.json'));
  const texts = await Promise.all(files.map(({ file }) => readFile(file, 'utf8').catch(() => '')));
  return texts.some((text) => read(tryJsonObject(text)));
}

/** Hands a window the newest drafts that `read` accepts. The others wait for the next window. */
export async function takeDrafts<Drafts>(
  data: string,
  windowId: string,
  read: (value: unknown) => Drafts | undefined,
): Promise<Drafts | undefined> {
  const files = await newestFirst(folderIn(data));
  for (const { file, at } of files) {
    if (!file.endsWith('.json') && at < Date.now() - ABANDONED_MS) await rm(file, { force: true });
  }
  for (const { file } of files.filter(({ file }) => file.endsWith('.json'))) {
    const drafts = read(tryJsonObject(await readFile(file, 'utf8')));
    if (!drafts) continue;
    await rename(file, fileOf(data, windowId));
    return drafts;
  }
  return undefined;
}
