import { type ChildProcess, spawn } from 'node:child_process';
import { parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemProgram } from '../lib/system/cmd-exe';
import { isRunning } from '../lib/system/processes';
import { pickVariables, SYSTEM_VARIABLES } from '../lib/system/variables';
import type { Locations } from '../store/locations';
import { entryFile } from '../store/locations';
import { refreshEngine } from './channel/client';
import { readEndpoint, removeEndpoint } from './channel/endpoint';
import type { HelperShell } from './helper-names';

const EXIT_WAIT_MS = 5_000;

/** Only the system's own programs. A session's programs are found through that session's PATH. */
const SYSTEM_PATH = process.platform === 'win32' ? systemProgram('') : '/usr/bin:/bin:/usr/sbin:/sbin';

/** It outlives whoever starts it, so it keeps none of their pipes, folders or variables, an API key least of all. */
export function spawnBackgroundEngine({ home, data }: Locations, shell: HelperShell): ChildProcess {
  const inherited = pickVariables(process.env, [...SYSTEM_VARIABLES, 'HOOKTRAY_WATCHER']);
  return spawn(process.execPath, [entryFile('background'), data, shell], {
    cwd: parse(home).root,
    env: { ...inherited, HOME: home, PATH: SYSTEM_PATH, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  }).on('error', () => {});
}

/** Ends the engine that a hook started, if there is one. It leaves as soon as it sees that its endpoint is gone. */
export async function stopBackgroundEngine(data: string): Promise<void> {
  const endpoint = readEndpoint(data);
  if (!endpoint || endpoint.hasUi) return;
  removeEndpoint(data);
  if (!(await refreshEngine(endpoint))) return;
  for (const until = Date.now() + EXIT_WAIT_MS; isRunning(endpoint.pid) && Date.now() < until; ) await sleep(10);
}
