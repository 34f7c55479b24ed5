import { isUtf8 } from 'node:buffer';
import type { Database } from '../../store/database';
import { hasDetour, statOf } from './paths';
import { readBytes } from './read-bytes';
import { MB } from './sizes';
import { contentInfo, kindOf, loadContent } from './store/contents';
import { type State, typeOf } from './store/entries';
import type { Side } from './types';

export const MAX_SHOWN_BYTES = 2 * MB;

/** A line in another encoding shows its bytes as `\xC4`. Decoded with losses, two such lines could look the same. */
function shownText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[^\n]+/g, (line) => {
    const own = Buffer.from(line, 'latin1');
    if (isUtf8(own)) return own.toString();
    return line.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  });
}

export function sideFrom(mode: number, size: number, read: () => Buffer): Side {
  const type = typeOf(mode);
  if (type === undefined) return { kind: 'absent' };
  if (type === 'folder') return { kind: 'folder' };
  if (size > MAX_SHOWN_BYTES) return { kind: 'large', size, mode };
  const bytes = read();
  if (kindOf(bytes) !== 'text') return { kind: 'binary', size, mode };
  return { kind: type === 'link' ? 'link' : 'text', text: shownText(bytes), mode };
}

export function sideOf(db: Database, { mode, content, bytes }: State & { bytes?: Buffer }): Side {
  const size = bytes?.length ?? contentInfo(db, content)?.size;
  if (size === undefined && mode !== 0 && typeOf(mode) !== 'folder') return { kind: 'unsaved' };
  return sideFrom(mode, size ?? 0, () => bytes ?? loadContent(db, content as number));
}

export function sideOnDisk(path: string): Side {
  const stats = hasDetour(path) ? undefined : statOf(path);
  return stats ? sideFrom(stats.mode, stats.size, () => readBytes(path, stats)) : { kind: 'absent' };
}
