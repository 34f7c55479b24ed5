import { serveJobs } from '../../core/job-worker';
import { GUARD_JOBS } from './jobs';

serveJobs(GUARD_JOBS);
