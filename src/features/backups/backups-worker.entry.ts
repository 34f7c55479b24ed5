// The engine's thread for backups: scans, hashing and searches never hold up a reply.
import { serveThread } from '../../core/job-worker';
import { serveBackupJobs } from './jobs';

serveThread(serveBackupJobs);
