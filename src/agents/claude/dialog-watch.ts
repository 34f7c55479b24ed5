import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../../core/event';
import { stringAt } from '../../lib/text/json-value';

function clientStatus(claudeFolder: string, pid: number): string | undefined {
  try {
    return stringAt(JSON.parse(readFileSync(join(claudeFolder, 'sessions', `${pid}.json`), 'utf8')), 'status');
  } catch {
    return undefined;
  }
}

/**
 * A yes in the terminal does not end the hook. The only sign before the tool finishes is the client's own status
 * file, which stops saying "waiting". Returns a check to repeat, true once that has happened. It must hold twice
 * in a row, because the status also flickers between one dialog and the next.
 */
export function watchDialog({ configFolder, pid }: Client, wasOpen = false): () => boolean {
  let timesClosed = 0;
  return () => {
    const status = pid && clientStatus(configFolder, pid);
    if (status === 'waiting') [wasOpen, timesClosed] = [true, 0];
    else if (wasOpen && status !== undefined) timesClosed++;
    return timesClosed >= 2;
  };
}
