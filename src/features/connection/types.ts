import type { Localized } from '../../lib/text/localized';

export interface ConnectionStatus {
  /**
   * `new`: never connected, or disconnected on purpose. `removed`: handlers or the helper are missing or outdated.
   * `disabled`: `disableAllHooks` is set. `broken`: the client skips the file.
   */
  state: 'connected' | 'new' | 'removed' | 'disabled' | 'broken';
  path: string;
  /** What is wrong with a broken file. */
  problem?: Localized;
}
