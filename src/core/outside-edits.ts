import { userSettingsFile } from '../features/connection/connection';
import { watchFile } from '../lib/system/watch-file';
import type { Engine } from './engine';
import { reportFault } from './faults';

/** Shows edits that other programs make to the user's settings and to config.json. */
export function watchOutsideEdits(engine: Engine): void {
  const onError = (error: unknown): void => reportFault(engine, 'watching settings', error);
  engine.onClose(watchFile(userSettingsFile(engine.store.locations), () => engine.changed('connection'), onError));
  engine.onClose(watchFile(engine.store.config.file, () => engine.changedAll(), onError));
}
