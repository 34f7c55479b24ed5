// The live engine's thread for backups: scans, hashing and searches never hold up a reply.
import { parentPort, workerData } from 'node:worker_threads';
import type { Locations } from '../../store/locations';
import { Store } from '../../store/store';
import { Problem } from '../../text/problem';
import { callsHere } from './calls';
import type { WorkerMessage, WorkerRequest } from './worker-link';

const post = (message: WorkerMessage): void => parentPort?.postMessage(message);
const { invoke, close } = callsHere(new Store(workerData as Locations), true, () => post('progress'));

parentPort?.on('message', (request: WorkerRequest) => {
  if (request === 'close') {
    close();
    process.exit();
  }
  const { id, name, parameters } = request;
  invoke(name, parameters).then(
    (value) => post({ id, value }),
    (error) =>
      post(
        error instanceof Problem
          ? { id, problem: error.text }
          : { id, fault: { message: error.message, stack: error.stack } },
      ),
  );
});
