import type { Variables } from '../../../lib/system/variables';

/** What is needed to find a session's terminal again. */
export interface TerminalAddress {
  pid?: number;
  /** The client's own PATH: an app started from the desktop may not find `tmux` on its own. */
  path?: string;
  tmux?: { socket: string; pane: string };
  display?: string;
  bundleId?: string;
}

export function terminalAddress(env: Variables, pid?: number): TerminalAddress {
  const socket = env.TMUX?.replace(/,\d+,-?\d+$/, '');
  const pane = env.TMUX_PANE;
  return {
    pid,
    path: env.PATH,
    tmux: socket && pane && /^%\d+$/.test(pane) ? { socket, pane } : undefined,
    display: env.DISPLAY,
    bundleId: env.__CFBundleIdentifier,
  };
}
