import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { entryFile, type Locations } from '../../store/locations';
import { Problem } from '../../text/problem';
import type { JobArguments, JobName, JobReply, JobResult } from './jobs';

/** A thread with its own connection. It starts with the first job, and ends when it has been idle for a while. */
export class LogWorker {
  private thread: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly pending = new Map<number, (reply: JobReply) => void>();
  private lastId = 0;

  constructor(
    private readonly locations: Locations,
    private readonly idleMs: number,
  ) {}

  async run<Name extends JobName>(name: Name, ...input: JobArguments<Name>): Promise<JobResult<Name>> {
    clearTimeout(this.idleTimer);
    this.thread ??= this.start();
    const id = ++this.lastId;
    this.thread.postMessage({ id, name, input });
    const reply = await new Promise<JobReply>((resolve) => this.pending.set(id, resolve));
    this.pending.delete(id);
    if (this.pending.size === 0) {
      clearTimeout(this.idleTimer);
      this.idleTimer = setTimeout(() => this.stop(), this.idleMs).unref();
    }
    if ('value' in reply) return reply.value as JobResult<Name>;
    throw 'problem' in reply ? new Problem(reply.problem.en, reply.problem.zh) : reply.error;
  }

  /** Ends the thread between two transactions. Jobs that are under way never finish. */
  async stop(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    clearTimeout(this.idleTimer);
    thread?.postMessage(null);
    if (thread) await once(thread, 'exit').catch(() => {});
  }

  private start(): Worker {
    const thread = new Worker(entryFile('log-worker'), { workerData: this.locations });
    thread.on('message', (reply: JobReply) => this.pending.get(reply.id)?.(reply));
    return thread.on('error', (error) => {
      if (this.thread !== thread) return;
      this.thread = undefined;
      for (const [id, settle] of this.pending) settle({ id, error });
    });
  }
}
