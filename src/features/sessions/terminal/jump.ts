import { messageOf, Problem } from '../../../lib/text/problem';
import type { TerminalAddress } from './address';
import { macos } from './macos';
import { isInTmux, selectPane, tmuxClients } from './tmux';
import type { WindowSystem } from './window-system';
import { windows } from './windows';
import { x11 } from './x11';

const SYSTEMS: Partial<Record<NodeJS.Platform, WindowSystem>> = { darwin: macos, win32: windows };
const system = SYSTEMS[process.platform] ?? x11;

export function canJump(address: TerminalAddress): boolean {
  return isInTmux(address) || (address.pid !== undefined && system.canRaise(address));
}

export async function jumpTo(address: TerminalAddress): Promise<void> {
  try {
    if (!canJump(address)) throw new Error('it is in no window or pane that Hooktray can reach');
    const pid = isInTmux(address) ? await selectPane(address) : address.pid;
    if (pid === undefined) throw new Error('no terminal is attached to it');
    if (system.canRaise(address)) await system.raise(pid, address);
  } catch (error) {
    const cause = messageOf(error).trim();
    throw new Problem(`Cannot bring up that session's terminal: ${cause}.`, `无法切换到该会话的终端：${cause}。`);
  }
}

/** Whether the session's very pane is in front. Any doubt or failure counts as no. */
export async function isInFront(address: TerminalAddress): Promise<boolean> {
  try {
    const showing = isInTmux(address)
      ? (await tmuxClients(address)).filter(({ pane }) => pane === address.tmux.pane).map(({ pid }) => pid)
      : [address.pid];
    const answers = await Promise.all(showing.map((pid) => pid !== undefined && system.isInFront(pid, address)));
    return answers.includes(true);
  } catch {
    return false;
  }
}
