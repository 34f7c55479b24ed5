import { editsOf, linesOf } from '../../../lib/text/line-edits';
import type { HunkRange } from './types';

/** Latin-1 keeps every byte, whatever the file's encoding is. */
export const byteLinesOf = (bytes: Buffer): string[] => linesOf(bytes.toString('latin1'));

/** `after` without the edits that lie in a range of `before`. Such a range stays true whatever else is reverted. */
export function withoutHunk(before: Buffer, after: Buffer, { oldStart, oldEnd }: HunkRange): Buffer {
  const [olds, news] = [byteLinesOf(before), byteLinesOf(after)];
  let [text, done] = ['', 0];
  for (const edit of editsOf(olds, news)) {
    if (edit.oldStart < oldStart || edit.oldEnd > oldEnd) continue;
    text += news.slice(done, edit.newStart).join('') + olds.slice(edit.oldStart, edit.oldEnd).join('');
    done = edit.newEnd;
  }
  return Buffer.from(text + news.slice(done).join(''), 'latin1');
}
