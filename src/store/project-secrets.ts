// Teaches masking the secret values of a project's own .env files.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isEnvFileName, secretsOfEnvFile } from '../lib/text/secrets/env-values';
import { noteSecrets } from '../lib/text/secrets/known';
import type { Project } from './project';
import { readConfigText } from './project-files';

/** A search goes breadth first, as far as `apps/web/config/.env`, and takes a few milliseconds at most. */
const MAX_DEPTH = 3;
const MAX_SEARCHED_FOLDERS = 200;
const MAX_ENV_FILES = 50;
const NOT_SEARCHED = /^(?:\..*|node_modules|vendor|venv|__pycache__|dist|build|out|target|tests?|fixtures)$/;

interface Watched {
  /** Of the project's top folder, which changes when a file is added there. */
  stamp: string;
  /** The stamp that each file had when it was read. */
  files: Map<string, string>;
}

const watchedByRoot = new Map<string, Watched>();

function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
  } catch {
    return '';
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function findEnvFiles(root: string, maxDepth: number): string[] {
  const files: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (isEnvFileName(name)) files.push(join(path, name));
      } else if (depth < maxDepth && folders.length < MAX_SEARCHED_FOLDERS && !NOT_SEARCHED.test(name))
        folders.push({ path: join(path, name), depth: depth + 1 });
    }
  }
  return files;
}

function learnFrom(root: string, maxDepth: number, searchesAnew: boolean): void {
  const before = watchedByRoot.get(root);
  const watched: Watched = { stamp: stampOf(root), files: before?.files ?? new Map() };
  watchedByRoot.set(root, watched);
  const { files } = watched;
  const isWholeSearch = searchesAnew || !before;
  if (isWholeSearch || before.stamp !== watched.stamp) {
    for (const file of findEnvFiles(root, isWholeSearch ? maxDepth : 0))
      if (!files.has(file) && files.size < MAX_ENV_FILES) files.set(file, '');
  }
  for (const [file, readAt] of files) {
    const stamp = stampOf(file);
    if (stamp === readAt) continue;
    files.set(file, stamp);
    noteSecrets(secretsOfEnvFile(readConfigText(file)));
  }
}

/**
 * Reads the .env files that have changed since the last call, at the cost of one `stat` each. New ones in subfolders
 * are looked for the first time, and with `searchesAnew`. A worktree's sessions often use the main work tree's files.
 */
export function learnProjectSecrets({ root, repository }: Project, home: string, searchesAnew = false): void {
  // Listing Documents or Desktop would make macOS ask the person for access.
  for (const folder of new Set([root, repository])) learnFrom(folder, folder === home ? 0 : MAX_DEPTH, searchesAnew);
}
