import { readFileSync } from 'node:fs';
import { codeOf } from '../text/problem';

/** A file of Linux's /proc, or nothing if the process or /proc itself is not there. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export function processInfo(pid: number): { state: string; parent: number; tty: number } {
  const stat = readProc(pid, 'stat');
  const [state = '', parent = 0, , , tty = 0] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state, parent: Number(parent), tty: Number(tty) };
}

export function isRunning(pid: number): boolean {
  try {
    // A dead process still takes signals until its parent collects it.
    return process.kill(pid, 0) && processInfo(pid).state !== 'Z';
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
