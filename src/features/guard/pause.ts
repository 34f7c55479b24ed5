import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareDataFolder } from '../../store/locations';
import { MAX_PAUSE_MINUTES } from './settings';

const MINUTE_MS = 60_000;

/** A file of its own: a verdict needs no database, and a pause must not travel with a synced config.json. */
const fileIn = (data: string): string => join(data, 'guard-paused-until');

/** When the pause ends, or null if the guard is on. Anything doubtful counts as on. */
export function pausedUntil(data: string): number | null {
  try {
    // This runs before every call, and a failed read costs far more than this test.
    if (!existsSync(fileIn(data))) return null;
    const until = Number(readFileSync(fileIn(data), 'utf8'));
    const left = until - Date.now();
    return left > 0 && left <= MAX_PAUSE_MINUTES * MINUTE_MS ? until : null;
  } catch {
    return null;
  }
}

/** Zero minutes resumes. */
export function pause(data: string, minutes: number): void {
  prepareDataFolder(data);
  if (minutes === 0) rmSync(fileIn(data), { force: true });
  else writeFileSync(fileIn(data), String(Math.floor(Date.now() + minutes * MINUTE_MS)), { mode: 0o600 });
}
