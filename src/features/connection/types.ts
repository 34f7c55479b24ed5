import type { Localized } from '../../lib/text/localized';

export interface ConnectionStatus {
  /**
   * `new`: not connected, with nothing recorded. `disconnected`: on purpose, with a history to look at.
   * `removed`: handlers or the helper are missing or outdated. `disabled`: `disableAllHooks` is set. `broken`: the client skips the file.
   * `locked`: managed settings keep the handlers from running. `silent`: a client works, and no event comes from it.
   */
  state: 'connected' | 'new' | 'disconnected' | 'removed' | 'disabled' | 'broken' | 'locked' | 'silent';
  path: string;
  /** What is wrong, if it is `broken`, `locked` or `silent`. */
  problem?: Localized;
}

/** Whether nothing is wrong, and the person only has to connect. */
export const isUnconnected = (state: ConnectionStatus['state'] | undefined): boolean =>
  state === 'new' || state === 'disconnected';

/** The handlers are as they should be, so writing them again would mend nothing. */
export const isInstalled = (state: ConnectionStatus['state']): boolean =>
  state === 'connected' || state === 'locked' || state === 'silent';
