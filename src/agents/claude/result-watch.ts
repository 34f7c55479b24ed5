import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Anything beyond this is caught up with over the next checks. */
const MAX_BYTES_PER_CHECK = 1024 * 1024;

/**
 * A no with a reason in the terminal sends no event, and the client's status stays "waiting" while other dialogs are
 * open. The call's result in the transcript is the only sign. Returns a check to repeat, true once that is written.
 */
export function resultWatch(transcript: string, useId: string): () => boolean {
  const mark = Buffer.from(`"tool_use_id":${JSON.stringify(useId)}`);
  let position: number | undefined;
  const check = (): boolean => {
    let file: number | undefined;
    try {
      file = openSync(transcript, 'r');
      const { size } = fstatSync(file);
      position = Math.min(position ?? size, size);
      const added = Buffer.alloc(Math.min(size - position, MAX_BYTES_PER_CHECK));
      // The mark may lie across two reads.
      position += Math.max(0, readSync(file, added, { position }) - mark.length);
      return added.includes(mark);
    } catch {
      position = 0;
      return false;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  };
  check();
  return check;
}
