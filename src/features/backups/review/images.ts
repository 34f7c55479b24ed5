import { extname } from 'node:path';
import { MB } from '../sizes';

export const MAX_IMAGE_BYTES = 10 * MB;

/** An SVG in an `img` element runs no script and loads nothing. */
const TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.ico': 'image/x-icon',
  '.svg': 'image/svg+xml',
};

/** Undefined for a file whose name is not a picture's. `read` gives undefined for one that is too large or not there. */
export function imageUrlOf(path: string, read: () => Buffer | undefined): string | undefined {
  const type = TYPES[extname(path).toLowerCase()];
  const bytes = type && read();
  return bytes ? `data:${type};base64,${bytes.toString('base64')}` : undefined;
}
