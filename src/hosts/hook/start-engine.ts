import { once } from 'node:events';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnBackgroundEngine } from '../../core/background-engine';
import type { Endpoint } from '../../core/channel/endpoint';
import { isServedElsewhere, readEndpoint } from '../../core/channel/endpoint';
import type { HelperShell } from '../../core/helper-names';
import { isRunning } from '../../lib/system/processes';
import { codeOf } from '../../lib/text/problem';
import type { Locations } from '../../store/locations';
import { readLine } from '../../store/projects';

const START_WAIT_MS = 10_000;
const POLL_MS = 4;

async function hasLoopback(): Promise<boolean> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
    return true;
  } catch {
    return false;
  } finally {
    server.close();
  }
}

/** False while another hook holds it. A lock that outlived its holder is removed, to be taken at the next try. */
function takeLock(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') {
      // A full disk takes the file but not its text.
      rmSync(file, { force: true });
      throw error;
    }
  }
  const holder = Number(readLine(file));
  const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (age > START_WAIT_MS || (holder > 0 && !isRunning(holder))) rmSync(file, { force: true });
  return false;
}

/**
 * Gives the endpoint of an engine other than the one that failed: one that another hook has just started, or else a
 * new one. Undefined where no engine can stay.
 */
export async function startEngine(
  locations: Locations,
  shell: HelperShell,
  failedPort?: number,
): Promise<Endpoint | undefined> {
  const { data } = locations;
  if (isServedElsewhere(data) || !(await hasLoopback())) return undefined;
  const lock = join(data, 'engine-starting');
  let pid: number | undefined;
  let hasLock = false;
  try {
    for (const until = Date.now() + START_WAIT_MS; Date.now() < until; await sleep(POLL_MS)) {
      hasLock ||= takeLock(lock);
      // Read under the lock, since its last holder may have just finished.
      const endpoint = readEndpoint(data);
      if (endpoint && endpoint.port !== failedPort) return endpoint;
      if (!hasLock) continue;
      pid ??= await spawnBackgroundEngine(locations, shell);
      if (pid === undefined || !isRunning(pid)) break;
    }
    return undefined;
  } finally {
    if (hasLock) rmSync(lock, { force: true });
  }
}
