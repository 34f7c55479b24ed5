import { serveJobs } from '../../store/job-worker';
import { HOOK_JOBS } from './jobs';

serveJobs(HOOK_JOBS);
