const MIN_PART = 8 * 1024;
const MAX_PART = 128 * 1024;
/** Fourteen bits: a cut every 16 KB on average, after the minimum. */
const CUT_MASK = 0xfffc0000 | 0;
export const SPLIT_ABOVE = 48 * 1024;

let seed = 1;
const GEAR = Int32Array.from({ length: 256 }, () => {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return seed;
});

/** Where the part that begins at `start` ends. Cuts depend on nearby bytes only, so an edit moves few of them. */
export function endOfPart(bytes: Uint8Array, start: number): number {
  const limit = Math.min(bytes.length, start + MAX_PART);
  let hash = 0;
  for (let at = start + MIN_PART; at < limit; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if ((hash & CUT_MASK) === 0) return at + 1;
  }
  return limit;
}
