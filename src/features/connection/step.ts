import { reportFault } from '../../core/faults';
import type { Step } from '../../core/feature';
import { watchFile } from '../../lib/system/watch-file';
import { watchForObstacles } from './obstacle-watch';
import { userSettingsFile } from './settings-file';

export const step: Step = {
  /** Shows edits that other programs make to the user's settings. */
  start(engine) {
    if (!engine.hasUi) return;
    watchForObstacles(engine);
    const onError = (error: unknown): void => reportFault(engine, 'watching settings', error);
    engine.onClose(watchFile(userSettingsFile(engine.store.locations), () => engine.changed('connection'), onError));
  },
};
