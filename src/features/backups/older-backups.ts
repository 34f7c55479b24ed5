import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../lib/text/problem';
import type { Locations } from '../../store/locations';
import { namesIn, statOf } from './paths';
import { readBytes } from './read-bytes';
import type { BackupSettings } from './settings';
import { sideFrom } from './sides';
import { MB } from './sizes';
import type { OlderBackup, Side } from './types';

const DAY = /^\d{4}-\d\d-\d\d$/;
const ID = /^(\d{4}-\d\d-\d\d)\/([^/\\]+)\.(\d\d)(\d\d)(\d\d)\.bak$/s;

/** Where a popular shell hook keeps its copies. The client has files of its own there, so it is only ever read. */
export const olderFolder = ({ home }: Locations): string => join(home, '.claude', 'backups');

function describe(locations: Locations, id: string): (OlderBackup & { stats: Stats }) | undefined {
  const [, day, name, ...time] = ID.exec(id) ?? [];
  const stats = name ? statOf(join(olderFolder(locations), id)) : undefined;
  if (!name || !stats?.isFile()) return undefined;
  return {
    id,
    name,
    savedAt: new Date(`${day}T${time.join(':')}`).getTime() || stats.mtimeMs,
    size: stats.size,
    stats,
  };
}

/** Newest first. */
export function listOlderBackups(locations: Locations, query: string, limit: number): OlderBackup[] {
  const folder = olderFolder(locations);
  const found: OlderBackup[] = [];
  for (const day of (namesIn(folder) ?? [])
    .filter((name) => DAY.test(name))
    .sort()
    .reverse()) {
    for (const name of namesIn(join(folder, day)) ?? []) {
      const backup = name.toLowerCase().includes(query.toLowerCase()) && describe(locations, `${day}/${name}`);
      if (backup) found.push({ id: backup.id, name: backup.name, savedAt: backup.savedAt, size: backup.size });
    }
    if (found.length >= limit) break;
  }
  return found.sort((a, b) => b.savedAt - a.savedAt).slice(0, limit);
}

function open(locations: Locations, id: string): { name: string; stats: Stats; read(): Buffer } {
  const backup = describe(locations, id);
  if (!backup) throw new Problem(`There is no backup ${id}.`, `没有备份 ${id}。`);
  return { ...backup, read: () => readBytes(join(olderFolder(locations), id), backup.stats) };
}

export function previewOlderBackup(locations: Locations, id: string): { name: string; side: Side } {
  const { name, stats, read } = open(locations, id);
  return { name, side: sideFrom(stats.mode, stats.size, read) };
}

export function readOlderBackup(
  locations: Locations,
  id: string,
  { maxFileMb }: BackupSettings,
): { name: string; mode: number; bytes: Buffer } {
  const { name, stats, read } = open(locations, id);
  if (stats.size > maxFileMb * MB) {
    throw new Problem(
      `${id} is larger than the file size limit. Copy it by hand.`,
      `${id} 超过文件大小上限，请手动复制。`,
    );
  }
  return { name, mode: stats.mode, bytes: read() };
}
