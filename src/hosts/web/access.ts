import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

/**
 * A loopback name stops DNS rebinding, and an Origin equal to the Host stops other pages. The port is not
 * compared with the one listened on, because an SSH forward may change it.
 */
export function isSameSite({ host = '', origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A header, not a cookie: cookies also go to every other port of localhost. */
export function hasToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  return timingSafeEqual(digest(authorization), digest(`Bearer ${token}`));
}
