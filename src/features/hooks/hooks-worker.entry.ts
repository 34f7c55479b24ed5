import { serveJobs } from '../../core/job-worker';
import { HOOK_JOBS } from './jobs';

serveJobs(HOOK_JOBS);
