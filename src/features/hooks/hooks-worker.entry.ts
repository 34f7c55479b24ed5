import { serveJobs } from '../../core/job-worker';
import { HOOK_JOBS } from './jobs';
import { RUN_JOBS } from './runs/history';

serveJobs({ ...HOOK_JOBS, ...RUN_JOBS });
