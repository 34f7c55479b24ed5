// The log's limits at sizes that take too long for the tests, under their heap cap.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_COMMAND_LENGTH } from '../../src/features/log/entries';
import { sendHook } from '../support/hooks';
import { callEvents, filesHolding, seedLog } from '../support/log';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { report, time } from './support/measure';

const longest = (n) => `echo entry-${n} `.padEnd(MAX_COMMAND_LENGTH, 'lorem ipsum ');

test('more than a page of the longest commands is exported, indexed, searched and deleted from', async () => {
  const count = 550;
  const sandbox = await createSandbox().install();
  const { db } = sandbox.engine().store;
  for (let n = 0; n < count; n++) seedLog(db, [longest(n)]);
  const path = join(sandbox.root, 'all.jsonl');
  const app = await startApp(sandbox, { env: { NODE_OPTIONS: '--max-old-space-size=512' } });

  const exporting = async () => expect(await app.call('log.export', { filter: {}, format: 'jsonl', path })).toBe(count);
  report(`exporting ${count} commands of a million characters`, await time(exporting));
  expect(statSync(path).size).toBeGreaterThan(count * MAX_COMMAND_LENGTH);
  const part = await app.call('log.exportPart', { filter: {}, format: 'jsonl', isFirst: true });
  expect(part.next).not.toBeNull();

  const call = callEvents(sandbox, 'meanwhile', 'true');
  report('a hook while they are indexed', await time(() => sendHook(sandbox, call.post())));
  expect(db.all('SELECT id FROM log_unindexed').length).toBeGreaterThan(128);
  await expect.poll(() => db.all('SELECT id FROM log_unindexed').length, { timeout: 120_000 }).toBeLessThan(128);
  expect(await app.call('log.list', { filter: { query: '"entry-7 "' }, limit: 50 })).toHaveLength(1);

  // This database is past the size at which a deletion rebuilds it.
  expect(await app.call('log.delete', { entries: { query: '"entry-7 "' } })).toBe(1);
  expect(filesHolding(sandbox, 'entry-7 ')).toEqual([]);
  expect(filesHolding(sandbox, 'entry-8 ')).toEqual(['hooktray.db']);
  expect(filesHolding(sandbox, 'Error')).not.toContain('diagnostics.log');
});
