// Processes that a call has left running, on Linux. What they write later is not the doing of another call.
import { readFileSync, readlinkSync } from 'node:fs';
import { isWithin } from '../../../lib/system/folders';
import { isRunning, readProc } from '../../../lib/system/processes';
import type { Database } from '../../../store/database';
import { namesIn } from '../paths';
import type { OpenCall } from '../store/calls';

const TICK_MS = 10;

/** In ticks since the boot. With the id, it tells a process from a later one that got the same id. */
function startOf(pid: number): string {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19] ?? '';
}

function worksIn(pid: number, root: string): boolean {
  try {
    return isWithin(readlinkSync(`/proc/${pid}/cwd`), root);
  } catch {
    return false;
  }
}

export function noteLeftovers(db: Database, { id, root, openedAt }: OpenCall): void {
  if (process.platform !== 'linux') return;
  const pids = (namesIn('/proc') ?? []).map(Number).filter((pid) => pid > 0 && worksIn(pid, root));
  const bootedAt = pids.length > 0 ? Date.now() - Number.parseFloat(readFileSync('/proc/uptime', 'utf8')) * 1000 : 0;
  for (const pid of pids) {
    const started = startOf(pid);
    if (bootedAt + (Number(started) + 2) * TICK_MS >= openedAt)
      db.run('INSERT OR REPLACE INTO leftover_processes VALUES (?, ?, ?, ?)', pid, started, root, id);
  }
}

/** Whether a process that another call left in this call's project is still alive. */
export function hasLeftovers(db: Database, { id, root }: OpenCall): boolean {
  return db
    .all<{ pid: number; started: string }>('SELECT * FROM leftover_processes WHERE root = ? AND call_id != ?', root, id)
    .some(({ pid, started }) => {
      if (isRunning(pid) && startOf(pid) === started) return true;
      db.run('DELETE FROM leftover_processes WHERE pid = ?', pid);
      return false;
    });
}
