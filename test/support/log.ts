import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addEntry, CERTAINTY, settleEntry } from '../../src/features/log/entries';
import { linesAsText, listEntries, parseLines } from '../../src/features/log/query';
import { rememberProject } from '../../src/store/projects';
import { payloadOf } from './hooks';

/** The events of one tool call, as the client sends them. */
export function callEvents(sandbox, useId, command, { tool = 'Bash', input = { command }, ...fields } = {}) {
  const event = (name, more) =>
    payloadOf(sandbox, name, { tool_name: tool, tool_input: input, tool_use_id: useId, ...fields, ...more });
  return {
    pre: event('PreToolUse'),
    request: event('PermissionRequest', { tool_use_id: undefined }),
    post: (response = {}, more = {}) =>
      event('PostToolUse', { tool_response: { stdout: '', stderr: '', ...response }, duration_ms: 12, ...more }),
    failure: (error, more = {}) => event('PostToolUseFailure', { error, duration_ms: 12, ...more }),
    denied: (reason) => event('PermissionDenied', { reason }),
  };
}

/** Oldest first. */
export const logged = (engine, filter = {}) => listEntries(engine.store.db, filter, 1_000_000).reverse();

export const listLines = (db, filter, limit) => parseLines(linesAsText(db, filter, limit));

let seeded = 0;

/** Adds finished entries without hooks. Each is a command, or an object with more. Returns their ids. */
export function seedLog(db, entries) {
  const start = Date.now() - entries.length - 1_000;
  return db.transaction(() =>
    entries.map((given, index) => {
      const {
        outcome = 'succeeded',
        exitCode,
        durationMs,
        output,
        ...fields
      } = typeof given === 'string' ? { command: given } : given;
      const entry = {
        at: start + index,
        kind: 'shell',
        tool: 'Bash',
        sessionId: 'seeded',
        useId: `seeded-${seeded++}`,
        project: '/code/app',
        cwd: fields.project ?? '/code/app',
        ...fields,
      };
      const { at, project, sessionId } = entry;
      const { changes } = db.run(
        'INSERT OR IGNORE INTO sessions (id, project, start_dir, pid, started_at) VALUES (?, ?, ?, ?, ?)',
        sessionId,
        project,
        project,
        process.pid,
        Math.round(at),
      );
      if (changes > 0) rememberProject(db, { root: project, repository: project }, Math.round(at));
      const id = addEntry(db, entry);
      settleEntry(db, id, { outcome, certainty: CERTAINTY.reported, exitCode, durationMs, output });
      return id;
    }),
  );
}

/** The files of the data folder whose bytes hold the text. */
export function filesHolding(sandbox, text) {
  return readdirSync(sandbox.data, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && readFileSync(join(file.parentPath, file.name)).includes(text))
    .map((file) => file.name);
}
