import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import { type JsonObject, stringAt } from '../../../lib/text/json-value';
import { SAMPLE_SESSION } from './samples';

/** Each must be valid in its language, or a formatter would fail on it. Most languages accept an empty file. */
function contentOf(path: string, event: string | undefined): string {
  if (/\.(?:txt|md)$/.test(path)) return event === 'PreToolUse' ? 'hello\n' : 'goodbye\n';
  if (path.endsWith('.go')) return 'package example\n';
  return /\.(?:json|ipynb)$/.test(path) ? '{}\n' : '';
}

/**
 * Makes the file that a sample payload names, so that a hook finds it and none of the person's files has to serve.
 * Returns what removes it again. A file that exists is left alone.
 */
export function makeSampleFile(payload: JsonObject, folder: string): () => void {
  const named = stringAt(payload, 'tool_input', 'file_path') ?? stringAt(payload, 'tool_input', 'notebook_path');
  const path = resolve(folder, named ?? '');
  if (payload.session_id !== SAMPLE_SESSION || !named || !isWithin(path, folder)) return () => {};
  let firstFolder: string | undefined;
  try {
    firstFolder = mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contentOf(path, stringAt(payload, 'hook_event_name')), { flag: 'wx' });
  } catch {
    // It exists, or the folder is read-only. The hook is tried either way.
    return () => {};
  }
  return () => {
    try {
      rmSync(path, { force: true });
      for (let made = dirname(path); firstFolder && isWithin(made, firstFolder); made = dirname(made)) rmdirSync(made);
    } catch {
      // What the hook itself put there stays.
    }
  };
}
