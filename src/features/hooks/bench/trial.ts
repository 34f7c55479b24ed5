import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { eventInfo } from '../../../agents/claude/events';
import { timeoutOf } from '../../../agents/claude/handler-fields';
import { killTree, OWN_PROCESS_GROUP } from '../../../lib/system/process-tree';
import { parseJsonObject } from '../../../lib/text/json-document';
import { isJsonObject, type JsonObject, stringAt } from '../../../lib/text/json-value';
import { messageOf, Problem } from '../../../lib/text/problem';
import { handlerShape } from '../doctor/shape-rules';
import { type Hook, listAt } from '../hook-list';
import type { Trial } from '../types';
import { commandLine, type Environment } from './command-line';
import { type Ending, outcomeOf } from './outcome';

const MAX_TRIAL_SECONDS = 120;
export const MAX_OUTPUT_BYTES = 1_000_000;

export interface TrialPlace {
  folder: string;
  pluginRoot?: string;
  /** The client's own environment, with the settings' `env` blocks. */
  env: Environment;
}

function collect(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    if (size < MAX_OUTPUT_BYTES) chunks.push(chunk.subarray(0, MAX_OUTPUT_BYTES - size));
    size += chunk.length;
  });
  return () => Buffer.concat(chunks).toString() + (size > MAX_OUTPUT_BYTES ? '\n…' : '');
}

const notStarted = (error: unknown): Ending => ({ code: null, stdout: '', stderr: messageOf(error) });

async function runCommand(
  handler: JsonObject,
  input: string,
  cwd: string,
  env: Environment,
  signal: AbortSignal,
): Promise<Ending> {
  signal.throwIfAborted();
  const [program = '', ...args] = commandLine(handler, env);
  const child = spawn(program, args, { cwd, env, ...OWN_PROCESS_GROUP });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  // A hook need not read its input.
  child.stdin.on('error', () => {}).end(`${input}\n`);
  return new Promise((resolve) => {
    const stop = async (): Promise<void> => {
      child.off('close', finish);
      await killTree(child);
      child.stdout.destroy();
      child.stderr.destroy();
      finish(null);
    };
    const finish = (code: number | null): void => {
      signal.removeEventListener('abort', stop);
      resolve({ code, stdout: stdout(), stderr: stderr() });
    };
    signal.addEventListener('abort', stop);
    child.on('error', (error) => resolve(notStarted(error))).on('close', finish);
  });
}

async function post(handler: JsonObject, body: string, env: Environment, signal: AbortSignal): Promise<Ending> {
  const allowed = listAt(handler, ['allowedEnvVars']);
  const given = Object.entries(isJsonObject(handler.headers) ? handler.headers : {}).map(([name, value]) => [
    name,
    String(value).replace(
      /\$(?:\{([A-Z_][A-Z\d_]*)\}|([A-Z_][A-Z\d_]*))/g,
      (_, braced?: string, bare?: string) => (allowed.includes(braced ?? bare) && env[braced ?? bare ?? '']) || '',
    ),
  ]);
  const url = new URL(String(handler.url));
  const options = {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...Object.fromEntries(given) },
    signal,
    agent: false,
  };
  return new Promise<Ending>((resolve, reject) => {
    (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options, (response) => {
      const text = collect(response);
      response
        .on('error', reject)
        .on('end', () => resolve({ code: response.statusCode ?? null, stdout: text(), stderr: '' }));
    })
      .on('error', reject)
      .end(body);
  });
}

/** Really runs a command or http hook once, as the client would. `stop` ends it early. */
export async function runTrial(hook: Hook, payloadText: string, place: TrialPlace, stop: AbortSignal): Promise<Trial> {
  const { event, handler } = hook;
  const [invalid] = handlerShape(handler, []);
  if (invalid) throw new Problem(invalid.message.en, invalid.message.zh);
  if (handler.type !== 'command' && handler.type !== 'http') {
    throw new Problem('Only command and http hooks can run here.', '此处只能运行 command 和 http 钩子。');
  }
  const payload = parseJsonObject(payloadText, 'The payload');
  const seconds = timeoutOf(event, handler);
  const ender = new AbortController();
  const timer = setTimeout(
    () => ender.abort(seconds > MAX_TRIAL_SECONDS ? 'limit' : 'timeout'),
    1000 * Math.min(seconds, MAX_TRIAL_SECONDS),
  );
  if (stop.aborted) ender.abort('person');
  stop.addEventListener('abort', () => ender.abort('person'));
  const scratch = mkdtempSync(join(tmpdir(), 'hooktray-trial-'));
  try {
    const envFile = join(scratch, 'env.sh');
    writeFileSync(envFile, '');
    const env = {
      ...place.env,
      CLAUDECODE: '1',
      CLAUDE_CODE_ENTRYPOINT: 'cli',
      CLAUDE_PID: undefined,
      CLAUDE_PROJECT_DIR: place.folder,
      CLAUDE_PLUGIN_ROOT: place.pluginRoot,
      // Not the plugin's real data, which a trial should not change.
      CLAUDE_PLUGIN_DATA: place.pluginRoot && scratch,
      CLAUDE_CODE_SESSION_ID: stringAt(payload, 'session_id'),
      CLAUDE_ENV_FILE: eventInfo(event)?.envFile && envFile,
    };
    const [input, started] = [JSON.stringify(payload), performance.now()];
    const result = await (handler.type === 'http'
      ? post(handler, input, place.env, ender.signal)
      : runCommand(handler, input, place.folder, env, ender.signal)
    ).catch(notStarted);
    const ending = { ...result, stoppedBy: ender.signal.reason };
    return {
      ...ending,
      ms: performance.now() - started,
      envFile: existsSync(envFile) ? readFileSync(envFile, 'utf8') : '',
      outcome: outcomeOf(hook, ending),
    };
  } finally {
    clearTimeout(timer);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
