import { type ChildProcess, execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { systemProgram } from './cmd-exe';

const IS_WINDOWS = process.platform === 'win32';

/** Spawn options that let `killTree` reach what a program starts in turn. */
export const OWN_PROCESS_GROUP = { detached: !IS_WINDOWS, windowsHide: true };

/** Not through `runProgram`, which itself needs `killTree` for a program that hangs. */
async function output(program: string, args: string[]): Promise<string> {
  const options = { timeout: 5_000, maxBuffer: 2 ** 24, windowsHide: true };
  return (await promisify(execFile)(program, args, options).catch(() => undefined))?.stdout ?? '';
}

function kill(target: number): void {
  try {
    process.kill(target, 'SIGKILL');
  } catch {
    // It has ended by itself meanwhile.
  }
}

async function familyOf(leader: number): Promise<Set<number>> {
  const table = (await output('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']))
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(table.flatMap(([id, , group]) => (id && group === leader ? id : [])));
  for (const member of family) for (const [id, parent] of table) if (id && parent === member) family.add(id);
  return family;
}

/** Ends a child and, except on Windows, its process group. Cheaper than `killTree`, and done when it returns. */
export function killGroup(child: ChildProcess): void {
  if (!child.pid) return;
  if (!IS_WINDOWS) kill(-child.pid);
  child.kill('SIGKILL');
}

/** Ends a child, its group, and descendants that have left the group. */
export async function killTree(child: ChildProcess): Promise<void> {
  if (!child.pid) return;
  if (!IS_WINDOWS) for (const member of await familyOf(child.pid)) kill(member);
  // Windows soon gives the id of a child that has ended to some other program.
  else if (child.exitCode === null && child.signalCode === null)
    await output(systemProgram('taskkill.exe'), ['/pid', String(child.pid), '/t', '/f']);
  killGroup(child);
}
