// The live engine's thread for backups: scans, hashing and searches never hold up a reply.
import { serveThread } from '../../core/job-worker';
import { callsHere } from './jobs';

serveThread((store, reportProgress) => callsHere(store, true, reportProgress));
