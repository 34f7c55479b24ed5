// Writes changes in the format of `git diff --binary`.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { headingOf, hunksOf, lineAt, linesOf, placesIn } from './line-edits';

export interface PatchSide {
  /** From the top of the work tree, with `/` between names. */
  path: Buffer;
  mode: '100644' | '100755' | '120000';
  /** For a symlink, its target. */
  bytes: Buffer;
  /** What to print for the line at a place, in a patch that is only to be read. */
  shownLine?(at: number): Buffer;
}

/** How the repository names its objects. git checks a binary patch against these names. */
export type ObjectFormat = 'sha1' | 'sha256';

// All text here is Latin-1, in which each character stands for one byte, whatever the file's encoding is.
const raw = (bytes: Buffer): string => bytes.toString('latin1');
const NOTHING = Buffer.alloc(0);

function nameOf(prefix: string, path: Buffer): string {
  const unusual = isUtf8(path) ? /[^ !#-[\]-~\x80-\xff]/g : /[^ !#-[\]-~]/g;
  const name = prefix + raw(path);
  const escaped = name.replace(unusual, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === name && !name.includes(' ') ? name : `"${escaped}"`;
}

function objectName(side: PatchSide | undefined, format: ObjectFormat): string {
  const bytes = side?.bytes ?? NOTHING;
  const name = createHash(format).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  return side ? name : '0'.repeat(name.length);
}

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_PER_LINE = 52;

function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const padded = Buffer.concat([packed, Buffer.alloc(3)]);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += BYTES_PER_LINE) {
    const length = Math.min(BYTES_PER_LINE, packed.length - start);
    // A line begins with the number of its bytes: A is 1, and z is 52.
    const digits = [BASE_85.charCodeAt(9 + length)];
    for (let at = start; at < start + length; at += 4) {
      const group = padded.readUInt32BE(at);
      for (let power = 4; power >= 0; power--) digits.push(BASE_85.charCodeAt(Math.floor(group / 85 ** power) % 85));
    }
    lines.push(String.fromCharCode(...digits));
  }
  return `${lines.join('\n')}\n\n`;
}

const SIGNS = { same: ' ', added: '+', removed: '-' };

function hunkLines(before: PatchSide | undefined, after: PatchSide | undefined): string[] {
  const [olds, news] = [linesOf(raw(before?.bytes ?? NOTHING)), linesOf(raw(after?.bytes ?? NOTHING))];
  return hunksOf(olds, news).flatMap((hunk) => [
    `${headingOf(hunk)}\n`,
    ...placesIn(hunk).map((place) => {
      const shown = place.kind === 'removed' ? before?.shownLine?.(place.oldAt) : after?.shownLine?.(place.newAt);
      const line = SIGNS[place.kind] + (shown ? raw(shown) : lineAt(place, olds, news));
      return line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`;
    }),
  ]);
}

function factsOf(before: PatchSide | undefined, after: PatchSide | undefined): string[] {
  if (!before || !after) return [before ? `deleted file mode ${before.mode}` : `new file mode ${after?.mode}`];
  return [
    ...(before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`]),
    ...(before.path.equals(after.path)
      ? []
      : [`rename from ${nameOf('', before.path)}`, `rename to ${nameOf('', after.path)}`]),
  ];
}

/**
 * One file's part of a patch, which is empty if git would see no change. A side is undefined where there is no file.
 * Without a `format` the patch is only to be read, and has no object names and no binary contents.
 */
export function patchOf(before: PatchSide | undefined, after: PatchSide | undefined, format?: ObjectFormat): Buffer {
  const [from, to] = [before ?? after, after ?? before];
  if (!from || !to) return NOTHING;
  if ((from.mode === '120000') !== (to.mode === '120000'))
    return Buffer.concat([patchOf(before, undefined, format), patchOf(undefined, after, format)]);
  const [oldName, newName] = [nameOf('a/', from.path), nameOf('b/', to.path)];
  const [old, next] = [before?.bytes ?? NOTHING, after?.bytes ?? NOTHING];
  const lines = factsOf(before, after);
  let body = '';
  if (!old.equals(next)) {
    const keptMode = before?.mode === after?.mode ? ` ${to.mode}` : '';
    if (format) lines.push(`index ${objectName(before, format)}..${objectName(after, format)}${keptMode}`);
    const isBinary = old.includes(0) || next.includes(0);
    if (isBinary) lines.push(format ? 'GIT binary patch' : 'Binary files differ');
    else lines.push(`--- ${before ? oldName : '/dev/null'}`, `+++ ${after ? newName : '/dev/null'}`);
    if (!isBinary) body = hunkLines(before, after).join('');
    else if (format) body = literal(next) + literal(old);
  }
  if (lines.length === 0) return NOTHING;
  return Buffer.from(`diff --git ${oldName} ${newName}\n${lines.join('\n')}\n${body}`, 'latin1');
}
