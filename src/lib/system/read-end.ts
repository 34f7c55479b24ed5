import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** The last bytes of a file that the client wrote, or nothing if it is gone. */
export function readEnd(file: string, bytes: number): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return undefined;
    descriptor = openSync(file, 'r');
    const buffer = Buffer.allocUnsafe(Math.min(bytes, stats.size));
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
