import { readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { readEnd } from '../../lib/system/read-end';
import { CONNECTED_EVENTS, type ConnectedEvent } from './payload';

/**
 * A version that is known to have the event. A client that meets an event it does not know warns at every start, and
 * old ones skip the whole file.
 */
const KNOWN_SINCE: Partial<Record<ConnectedEvent, string>> = {
  StopFailure: '2.1.78',
  CwdChanged: '2.1.83',
  PermissionDenied: '2.1.251',
  Interrupt: '2.1.358',
};

const TAIL_BYTES = 64 * 1024;

function newestIn(folder: string, fits: (path: string, stats: Stats) => boolean): string | undefined {
  return readdirSync(folder)
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .filter(({ path, stats }) => fits(path, stats))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)[0]?.path;
}

/** From the end of the latest transcript, because an app need not have `claude` on its PATH. */
export function lastClientVersion(claude: string): string | undefined {
  try {
    const project = newestIn(join(claude, 'projects'), (_, stats) => stats.isDirectory());
    const transcript = project && newestIn(project, (path) => path.endsWith('.jsonl'));
    if (!transcript) return undefined;
    const tail = readEnd(transcript, TAIL_BYTES)?.toString() ?? '';
    // After the session's id, so that a version in a tool's input or result is not taken for it.
    return [...tail.matchAll(/"sessionId":"[^"]+","version":"(\d+\.\d+\.\d+)/g)].at(-1)?.[1];
  } catch {
    return undefined;
  }
}

/** A client that has left no trace is taken to be new. */
export function eventsKnownTo(version: string | undefined): ConnectedEvent[] {
  return CONNECTED_EVENTS.filter(
    (event) => !version || version.localeCompare(KNOWN_SINCE[event] ?? '0', 'en', { numeric: true }) >= 0,
  );
}
