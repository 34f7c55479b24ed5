import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { entryFile } from '../../store/locations';
import type { Localized } from '../../text/localized';
import { Problem } from '../../text/problem';
import type { Engine } from '../engine';
import type { BackupCalls, Invoke } from './calls';
import { liveSessions } from './upkeep';

const IDLE_MS = 60_000;

export type WorkerRequest = 'close' | { id: number; name: keyof BackupCalls; parameters: unknown[] };
export type WorkerMessage =
  'progress' | { id: number; value?: unknown; problem?: Localized; fault?: { message: string; stack?: string } };

/** The worker starts on demand, stays for as long as it watches a live session's project, and then exits. */
export function callsInWorker(engine: Engine): { invoke: Invoke; close(): Promise<void> } {
  let current:
    | { worker: Worker; waiting: Map<number, { resolve(value: unknown): void; reject(error: Error): void }> }
    | undefined;
  let lastId = 0;
  let idle: NodeJS.Timeout | undefined;

  const start = (): NonNullable<typeof current> => {
    const worker = new Worker(entryFile('backups-worker'), { workerData: engine.store.locations });
    const link: typeof current = { worker, waiting: new Map() };
    const fail = (error: Error): void => {
      if (current === link) current = undefined;
      for (const { reject } of link.waiting.values()) reject(error);
    };
    worker.on('error', fail).on('exit', () => fail(new Error('the backup worker stopped')));
    worker.on('message', (message: WorkerMessage) => {
      if (message === 'progress') return engine.changed('backups');
      const { id, value, problem, fault } = message;
      const waiter = link.waiting.get(id);
      link.waiting.delete(id);
      if (problem) waiter?.reject(new Problem(problem.en, problem.zh));
      else if (fault) waiter?.reject(Object.assign(new Error(), fault));
      else waiter?.resolve(value);
    });
    return link;
  };

  const close = async (): Promise<void> => {
    const worker = current?.worker;
    clearTimeout(idle);
    current = undefined;
    worker?.postMessage('close' satisfies WorkerRequest);
    if (worker) await once(worker, 'exit').catch(() => {});
  };

  const rest = (): void => {
    if (!current) return;
    const { roots } = liveSessions(engine);
    if (roots.length === 0 && current.waiting.size === 0) close();
    else invoke('keepWatching', [roots]).catch(() => {});
  };

  const invoke: Invoke = (name, parameters) =>
    new Promise((resolve, reject) => {
      current ??= start();
      current.waiting.set(++lastId, { resolve, reject });
      current.worker.postMessage({ id: lastId, name, parameters } satisfies WorkerRequest);
      clearTimeout(idle);
      idle = setTimeout(rest, name === 'keepWatching' ? 10 * IDLE_MS : IDLE_MS).unref();
    });

  return { invoke, close };
}
