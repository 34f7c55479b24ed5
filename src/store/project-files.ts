import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { foldersUp, isWithin } from '../lib/system/folders';
import type { Project } from './project';
import { findProject } from './projects';

const MAX_CONFIG_BYTES = 2 ** 20;
const MAX_DEPTH = 3;
const MAX_FOLDERS = 1_000;
const NOT_SOURCE = /^(\..*|node_modules|vendor|venv|target|dist|build|out|__pycache__|fixtures|testdata)$/;

/** Windows PowerShell writes UTF-16 for `node -v > .nvmrc` and `pip freeze > requirements.txt`. */
const decode = (bytes: Buffer): string =>
  bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8').replace(/^\uFEFF/, '');

/** A small configuration file's text, or '' if there is nothing readable there. */
export function readConfigText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_CONFIG_BYTES ? decode(readFileSync(file)) : '';
  } catch {
    return '';
  }
}

/** A file that does not parse gives nothing here. The tool it belongs to has the better message. */
function parsed(file: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(readConfigText(file));
  } catch {
    return undefined;
  }
}

export const readToml = (file: string): unknown => parsed(file, parseToml);

export function readConfigData(file: string): unknown {
  return file.endsWith('.toml') ? readToml(file) : parsed(file, parseJsonc);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * The project whose settings govern a real path in `project`, or undefined for a path outside it. A clone or submodule
 * inside the project brings its own code, so it counts as a project of its own.
 */
export function ownerOf(folder: string, project: Project, home: string): Project | undefined {
  if (!isWithin(folder, project.root)) return undefined;
  const nested = foldersUp(folder, project.root).find(
    (each) => each !== project.root && existsSync(join(each, '.git')),
  );
  return nested ? findProject(nested, home) : project;
}

export interface Listing {
  folder: string;
  names: string[];
}

/** The folders in which sub-projects may be, shallowest first. The home folder is no project, and is not entered. */
export async function surveyProject(root: string, home: string, limit: number = MAX_FOLDERS): Promise<Listing[]> {
  const listings: Listing[] = [];
  const queue = [{ folder: root, depth: root === home ? MAX_DEPTH : 0 }];
  for (const { folder, depth } of queue) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const names = entries.map(({ name }) => name);
    if (folder !== root && names.includes('.git')) continue;
    listings.push({ folder, names });
    for (const entry of depth < MAX_DEPTH ? entries : []) {
      if (queue.length < limit && entry.isDirectory() && !NOT_SOURCE.test(entry.name)) {
        queue.push({ folder: join(folder, entry.name), depth: depth + 1 });
      }
    }
  }
  return listings;
}
