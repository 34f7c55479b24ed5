// The engine with no window and no UI API, which the first hook starts: `background.cjs DATA_FOLDER HELPER_SHELL`.

import { statSync } from 'node:fs';
import { Engine } from '../../core/engine';
import type { HelperShell } from '../../core/helper-place';
import { helperFile } from '../../core/helper-place';
import { startServing } from '../../core/serving';
import { liveSessions } from '../../core/sessions';
import { writeDiagnostic } from '../../store/diagnostics';
import { findLocations } from '../../store/locations';
import '../../app';

const CHECK_EVERY_MS = 15_000;
/** It has been replaced by then, so nobody waits for it while it waits for a locked database. */
const PATIENCE_FOR_WRITES_MS = 10 * 60_000;

async function run(data: string, shell: HelperShell): Promise<void> {
  const engine = new Engine(findLocations({ HOOKTRAY_HOME: data }), 'background');
  let wasUsed = true;
  let stopping: Promise<void> | undefined;
  const stop = (): void => {
    stopping ??= serving
      .stop(engine.writes.isBehind ? PATIENCE_FOR_WRITES_MS : undefined)
      .finally(() => process.exit());
  };
  /** An upgrade replaces this program, and any other copy of Hooktray rewrites the helper when it is connected. */
  const stamp = (): string => [__filename, helperFile(data, shell)].map(fileStamp).join();
  const isCurrent = (): boolean => stamp() === firstStamp;
  const hasSessions = (): boolean => {
    try {
      return liveSessions(engine.store.db).length > 0;
    } catch {
      return false;
    }
  };

  const serving = await startServing(engine, shell, {
    accepts() {
      wasUsed = true;
      if (!isCurrent()) stop();
      return !stopping;
    },
    onChange: () => (serving.isPublished() && isCurrent()) || stop(),
  });
  const firstStamp = stamp();
  serving.publish();
  setInterval(() => {
    if (!serving.isPublished() || !(wasUsed || engine.writes.isBehind || hasSessions())) stop();
    wasUsed = false;
  }, CHECK_EVERY_MS);
  process.on('SIGTERM', stop);
}

function fileStamp(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

const [data = '', shell] = process.argv.slice(2);
run(data, shell as HelperShell).catch((error: unknown) => {
  writeDiagnostic(data, 'starting the engine', error);
  process.exit(1);
});
