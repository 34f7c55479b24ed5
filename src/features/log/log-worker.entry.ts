import { parentPort, workerData } from 'node:worker_threads';
import type { Database } from '../../store/database';
import { Store } from '../../store/store';
import { Problem } from '../../text/problem';
import { JOBS, type JobReply, type JobRequest } from './jobs';

const store = new Store(workerData);

async function run({ id, name, input }: JobRequest): Promise<JobReply> {
  try {
    return { id, value: await (JOBS[name] as (db: Database, ...input: unknown[]) => unknown)(store.db, ...input) };
  } catch (error) {
    return error instanceof Problem ? { id, problem: error.text } : { id, error };
  }
}

parentPort?.on('message', async (request: JobRequest | null) => {
  if (request) return parentPort?.postMessage(await run(request));
  store.close();
  process.exit();
});
