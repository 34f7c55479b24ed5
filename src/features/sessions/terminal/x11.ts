import { readdirSync } from 'node:fs';
import { processInfo, readProc } from '../../../lib/system/processes';
import { outputOf } from '../../../lib/system/program-output';
import { foldersOfPath, programIn } from '../../../lib/system/programs';
import type { TerminalAddress } from './address';
import type { WindowSystem } from './window-system';

function lineage(pid: number): number[] {
  return pid > 1 ? [pid, ...lineage(processInfo(pid).parent)] : [];
}

function childrenOf(pid: number): number[] {
  const lists = readdirSync(`/proc/${pid}/task`).map((task) => readProc(pid, `task/${task}/children`));
  return lists.join(' ').split(' ').filter(Boolean).map(Number);
}

const variableOf = (pid: number, name: string): string | undefined =>
  readProc(pid, 'environ')
    .split('\0')
    .find((entry) => entry.startsWith(`${name}=`))
    ?.slice(name.length + 1);

const xdotool = (...args: string[]): Promise<string> => outputOf('xdotool', args, { timeout: 2_000 });

/** Toolkits also make hidden helper windows. Only a real one is on a desktop. */
async function windowsOf(pid: number): Promise<string[]> {
  const found = (await xdotool('search', '--pid', String(pid)).catch(() => '')).split('\n').filter(Boolean);
  const real = await Promise.all(
    found.map((id) =>
      xdotool('get_desktop_for_window', id).then(
        () => id,
        () => '',
      ),
    ),
  );
  return real.filter(Boolean);
}

function canRaise({ display }: TerminalAddress): boolean {
  const hasTool = programIn(foldersOfPath(process.env.PATH), 'xdotool');
  // Wayland lets no program see or raise another's windows.
  return Boolean(display && process.env.DISPLAY && !process.env.WAYLAND_DISPLAY && hasTool);
}

export const x11: WindowSystem = {
  canRaise,

  async raise(pid) {
    // WINDOWID picks among a terminal's windows, but may also be inherited from whatever started that terminal.
    const named = variableOf(pid, 'WINDOWID');
    let window = named;
    for (const ancestor of lineage(pid)) {
      const windows = await windowsOf(ancestor);
      if (windows.length === 0) continue;
      window = windows.find((id) => id === named) ?? windows.at(-1);
      break;
    }
    if (!window || !/^\d+$/.test(window)) throw new Error('no window belongs to that session');
    await xdotool('windowactivate', window);
  },

  async isInFront(pid, address) {
    const { tty } = processInfo(pid);
    if (tty === 0 || !canRaise(address)) return false;
    const owner = Number(await xdotool('getactivewindow', 'getwindowpid'));
    if (!lineage(pid).includes(owner)) return false;
    // With several tabs or windows in one terminal program, X11 cannot tell which is shown.
    const ttys = new Set(childrenOf(owner).map((child) => processInfo(child).tty));
    for (const own of [0, processInfo(owner).tty]) ttys.delete(own);
    return ttys.size === 1 && ttys.has(tty);
  },
};
