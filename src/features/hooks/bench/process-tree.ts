import { execFile } from 'node:child_process';

const output = (program: string, args: string[]): Promise<string> =>
  new Promise((resolve) =>
    execFile(program, args, { timeout: 3_000, maxBuffer: 2 ** 24 }, (_, stdout) => resolve(stdout)),
  );

/** Ends a process that leads its own group, the group, and descendants that have left the group. */
export async function endProcessTree(pid: number): Promise<void> {
  if (process.platform === 'win32') return void (await output('taskkill', ['/pid', String(pid), '/t', '/f']));
  const table = (await output('ps', ['-A', '-o', 'pid=,ppid=,pgid=']))
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(table.flatMap(([id, , group]) => (id && group === pid ? id : [])));
  for (const member of family) for (const [id, parent] of table) if (id && parent === member) family.add(id);
  for (const target of [-pid, ...family]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has ended by itself meanwhile.
    }
  }
}
