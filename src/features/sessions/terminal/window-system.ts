import type { TerminalAddress } from './address';

/** One system's way with terminal windows. `pid` is a process that runs in the terminal. */
export interface WindowSystem {
  canRaise(address: TerminalAddress): boolean;
  raise(pid: number, address: TerminalAddress): Promise<void>;
  /** True only when it is certain that this very tab or pane is the one in front. */
  isInFront(pid: number, address: TerminalAddress): Promise<boolean>;
}
