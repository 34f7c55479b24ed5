import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { maskSecrets } from '../lib/text/secrets';
import { prepareDataFolder } from './locations';

const ROTATE_AT_BYTES = 1024 * 1024;
const MAX_ENTRY_LENGTH = 8_000;

export function diagnosticsFile(data: string): string {
  return join(data, 'diagnostics.log');
}

/** A plain file, because the fault may be the database's. Never throws: this is the last resort. */
export function writeDiagnostic(data: string, where: string, error: unknown): void {
  try {
    prepareDataFolder(data);
    const file = diagnosticsFile(data);
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(file, `${file}.1`);
    const detail = maskSecrets(error instanceof Error ? (error.stack ?? error.message) : String(error));
    appendFileSync(file, `${new Date().toISOString()} ${where}: ${detail.slice(0, MAX_ENTRY_LENGTH)}\n`, {
      mode: 0o600,
    });
  } catch {}
}
