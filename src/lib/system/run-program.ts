import { type SpawnOptions, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { batchLine, cmdArguments, isBatchFile, systemProgram } from './cmd-exe';
import { killTree, OWN_PROCESS_GROUP } from './process-tree';

const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const PIPE_GRACE_MS = 500;

export interface RunOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'detached'> {
  input?: string | Buffer;
  /** Without it, the program may take any time. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** For each of stdout and stderr. A program that prints more is killed, unless `dropsExcess` is set. */
  maxOutputBytes?: number;
  dropsExcess?: boolean;
  /** Waits for whatever the program leaves running with its pipes open. Otherwise that gets half a second. */
  waitsForPipes?: boolean;
  onStart?(pid: number): void;
}

export interface RunResult<Output = string> {
  /** Null when the program did not start or did not end by itself. `error` then says why. */
  code: number | null;
  stdout: Output;
  stderr: Output;
  error?: Error;
  hasStarted: boolean;
  timedOut: boolean;
}

/** Keeps the first `limit` bytes of a stream, and returns a function that gives them. */
export function collect(stream: Readable, limit: number, onExcess?: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    if (size < limit) chunks.push(chunk.subarray(0, limit - size));
    size += chunk.length;
    if (size > limit) onExcess?.();
  });
  return () => Buffer.concat(chunks);
}

function notStarted(error: Error): RunResult<Buffer> {
  return { code: null, stdout: Buffer.of(), stderr: Buffer.of(), error, hasStarted: false, timedOut: false };
}

/** Runs a program without a shell, and never rejects. One that has to be stopped is killed with all it started. */
export function runForBytes(program: string, args: readonly string[], options: RunOptions): Promise<RunResult<Buffer>> {
  const {
    input,
    timeoutMs,
    signal,
    maxOutputBytes = MAX_OUTPUT_BYTES,
    dropsExcess,
    waitsForPipes,
    onStart,
    ...spawnOptions
  } = options;
  return new Promise<RunResult<Buffer>>((resolve) => {
    signal?.throwIfAborted();
    // cmd.exe has its own quoting, which `cmdArguments` has already applied.
    const windowsVerbatimArguments = program === systemProgram('cmd.exe');
    const child = spawn(program, args, { ...OWN_PROCESS_GROUP, windowsVerbatimArguments, ...spawnOptions });
    let isOver = false;
    let timer: NodeJS.Timeout | undefined;
    const finish = async (code: number | null, error?: Error, kill?: { timedOut: boolean }): Promise<void> => {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      if (kill) await killTree(child);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({ code, stdout: stdout(), stderr: stderr(), error, hasStarted: true, timedOut: kill?.timedOut ?? false });
    };
    const stop = (why: string, timedOut = false): void => void finish(null, new Error(why), { timedOut });
    const onAbort = (): void => stop('It was stopped.');
    const onExcess = dropsExcess ? undefined : () => stop(`It printed more than ${maxOutputBytes / 2 ** 20} MB.`);
    const onEnd = (code: number | null, name: string | null): void =>
      void finish(code, name ? new Error(`Ended by ${name}.`) : undefined);

    // A child that could not start may have no pipes, and only reports an error.
    child.on('error', (error) => child.pid ?? resolve(notStarted(error)));
    if (!child.pid) return;
    const stdout = collect(child.stdout, maxOutputBytes, onExcess);
    const stderr = collect(child.stderr, maxOutputBytes, onExcess);
    onStart?.(child.pid);
    if (timeoutMs) timer = setTimeout(stop, timeoutMs, `No result after ${Math.round(timeoutMs / 1000)} s.`, true);
    signal?.addEventListener('abort', onAbort);
    child.on('close', onEnd).on('exit', (code, name) => {
      if (isOver || waitsForPipes) return;
      clearTimeout(timer);
      // `setImmediate` lets the pipes drain first.
      timer = setTimeout(() => setImmediate(onEnd, code, name), PIPE_GRACE_MS);
    });
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);
  }).catch(notStarted);
}

async function runBatchFile(words: string[], options: RunOptions): Promise<RunResult<Buffer>> {
  return runForBytes(systemProgram('cmd.exe'), cmdArguments(batchLine(words)), options);
}

/** The same with text as output, where `stderr` starts with the error, if any. It runs Windows' batch files too. */
export async function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const { stdout, stderr, ...result } = await (isBatchFile(program)
    ? runBatchFile([program, ...args], options).catch(notStarted)
    : runForBytes(program, args, options));
  return {
    ...result,
    stdout: String(stdout),
    stderr: result.error ? `${result.error.message}\n${stderr}` : String(stderr),
  };
}
