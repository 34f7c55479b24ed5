import type { Localized } from '../../lib/text/localized';

export interface ConnectionStatus {
  /**
   * `new`: not connected, with nothing recorded. `disconnected`: on purpose, with a history to look at.
   * `removed`: handlers or the helper are missing or outdated. `disabled`: `disableAllHooks` is set. `broken`: the client skips the file.
   */
  state: 'connected' | 'new' | 'disconnected' | 'removed' | 'disabled' | 'broken';
  path: string;
  /** What is wrong with a broken file. */
  problem?: Localized;
}

/** Whether nothing is wrong, and the person only has to connect. */
export const isUnconnected = (state: ConnectionStatus['state'] | undefined): boolean =>
  state === 'new' || state === 'disconnected';
