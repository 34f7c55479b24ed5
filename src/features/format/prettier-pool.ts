import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createQueue } from '../../lib/async/queue';
import { foldersUp } from '../../lib/system/folders';
import { killGroup, killTree, OWN_PROCESS_GROUP } from '../../lib/system/process-tree';
import { entryFile } from '../../store/locations';
import type { Job, Result } from './job';
import { nodeFor } from './node-packages';
import type { WorkerReply, WorkerRequest } from './prettier-worker.entry';

const IDLE_MS = 3 * 60_000;
const MAX_IDLE_WORKERS = 3;

/** Prettier reads these only in the folder it is run from, which may be any folder up to the root. */
const ignoreFilesOf = ({ file, root }: Job): string[] =>
  foldersUp(dirname(file), root)
    .flatMap((folder) => [join(folder, '.prettierignore'), join(folder, '.gitignore')])
    .filter(existsSync);

function startWorker(job: Job): ChildProcess {
  const { program, env } = nodeFor(job.env);
  return spawn(program, [entryFile('prettier-worker'), job.program], {
    cwd: job.folder,
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    ...OWN_PROCESS_GROUP,
  }).on('error', () => {});
}

function ask(worker: ChildProcess, job: Job): Promise<WorkerReply> {
  return new Promise((resolve) => {
    const finish = (reply: WorkerReply): void => {
      clearTimeout(timer);
      worker.off('message', finish).off('close', crash);
      resolve(reply);
    };
    const crash = (code: number | null, signal: string | null): void =>
      finish({ outcome: 'crashed', message: `Prettier's process ended with ${signal ?? `exit code ${code}`}.` });
    const message = `No result after ${Math.round(job.timeoutMs / 1000)} s.`;
    const timer = setTimeout(() => finish({ outcome: 'timeout', message }), job.timeoutMs);
    const request: WorkerRequest = {
      file: job.file,
      source: job.source,
      folder: job.folder,
      ignoreFiles: ignoreFilesOf(job),
    };
    worker.on('message', finish).on('close', crash).send?.(request);
  });
}

/** One process for each Prettier in use, which takes its jobs in turn and ends when it has had none for a while. */
export class PrettierPool {
  /** Least recently used first. */
  private readonly idle = new Map<string, { worker: ChildProcess; timer: NodeJS.Timeout }>();
  private readonly inTurn = createQueue<string>();
  private readonly busy = new Set<ChildProcess>();
  private isClosed = false;

  constructor(private readonly idleMs: number = IDLE_MS) {}

  format(job: Job): Promise<Result> {
    const key = JSON.stringify([job.program, job.folder, nodeFor(job.env).program]);
    return this.inTurn(key, () => this.run(key, job));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const key of this.idle.keys()) this.retire(key);
    // One that is stuck in a loop would never notice that Hooktray has gone.
    await Promise.all([...this.busy].map(killTree));
  }

  private async run(key: string, job: Job): Promise<Result> {
    if (this.isClosed) return { text: job.source };
    const waiting = this.take(key);
    const worker = waiting?.connected ? waiting : startWorker(job);
    this.busy.add(worker);
    const reply = await ask(worker, job);
    this.busy.delete(worker);
    if (this.isClosed) return { text: job.source };
    // Node remembers a module that failed to load, so a process that has had trouble is not used again.
    const isSound = reply !== 'stale' && ('text' in reply || reply.outcome === 'syntax');
    if (isSound) this.keep(key, worker);
    else await killTree(worker);
    return reply === 'stale' ? this.run(key, job) : reply;
  }

  private keep(key: string, worker: ChildProcess): void {
    this.idle.set(key, { worker, timer: setTimeout(() => this.retire(key), this.idleMs) });
    for (const oldest of [...this.idle.keys()].slice(0, -MAX_IDLE_WORKERS)) this.retire(oldest);
  }

  private take(key: string): ChildProcess | undefined {
    const { worker, timer } = this.idle.get(key) ?? {};
    clearTimeout(timer);
    this.idle.delete(key);
    return worker;
  }

  private retire(key: string): void {
    const worker = this.take(key);
    if (worker?.connected) killGroup(worker);
  }
}
