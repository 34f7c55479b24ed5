import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { appFile } from '../store/locations';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.wav': 'audio/wav',
};

/** Inline styles are allowed because the code editor and the dialogs add style elements. Scripts are not. */
export const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

export interface Page {
  body: Buffer;
  headers: Record<string, string>;
}

/** A file of the built renderer by URL path, the same for the tray app's windows and for a browser. */
export async function readPage(urlPath: string): Promise<Page | undefined> {
  const path = urlPath === '/' ? '/index.html' : urlPath;
  const type = CONTENT_TYPES[extname(path)];
  if (!type || !/^(?:\/assets)?\/[\w-][\w.-]*$/.test(path)) return undefined;
  const body = await readFile(appFile('out', 'renderer', path)).catch(() => undefined);
  const caching = path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store';
  return body && { body, headers: { ...SECURITY_HEADERS, 'content-type': type, 'cache-control': caching } };
}
