import { reportFault } from '../../core/faults';
import type { Step } from '../../core/feature';
import { watchFile } from '../../lib/system/watch-file';

export const step: Step = {
  /** Shows edits that other programs make to config.json. */
  start(engine) {
    if (!engine.hasUi) return;
    const onError = (error: unknown): void => reportFault(engine, 'watching settings', error);
    engine.onClose(watchFile(engine.store.config.file, () => engine.changedAll(), onError));
  },
};
