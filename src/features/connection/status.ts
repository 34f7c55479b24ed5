import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsKnownTo, lastClientVersion } from '../../agents/claude/client-version';
import { hasOwnHandlers, missingEvents } from '../../agents/claude/settings-text';
import { HELPER_NAME } from '../../core/helper-names';
import { helperPlace } from '../../core/helper-place';
import { readUserFile } from '../../lib/system/user-file';
import { textOf } from '../../lib/text/problem';
import type { Store } from '../../store/store';
import { readUsableSettings, wasConnected } from './connection';
import { obstacle } from './obstacles';
import { userSettingsFile } from './settings-file';
import type { ConnectionStatus } from './types';

export function connectionStatus(store: Store): ConnectionStatus {
  const path = userSettingsFile(store.locations);
  const place = helperPlace(store.locations);
  const isExpected = wasConnected(store);
  try {
    const settings = readUsableSettings(readUserFile(path), path);
    if (!isExpected && !hasOwnHandlers(settings))
      return { state: store.db.get('SELECT 1 FROM sessions LIMIT 1') ? 'disconnected' : 'new', path };
    if (settings.disableAllHooks === true) return { state: 'disabled', path };
    const hasHelper = existsSync(join(store.locations.data, HELPER_NAME[place.shell]));
    const missing = missingEvents(settings, place);
    const needed = missing.length > 0 ? eventsKnownTo(lastClientVersion(store.locations.claude)) : [];
    if (!hasHelper || missing.some((event) => needed.includes(event))) return { state: 'removed', path };
    return { state: 'connected', path, ...obstacle(store) };
  } catch (error) {
    return { state: 'broken', path, problem: textOf(error) };
  }
}
