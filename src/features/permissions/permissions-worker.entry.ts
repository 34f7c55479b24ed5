import { serveJobs } from '../../core/job-worker';
import { JOBS } from './jobs';

serveJobs(JOBS);
