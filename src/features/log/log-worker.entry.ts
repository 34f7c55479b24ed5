import { serveJobs } from '../../store/job-worker';
import { JOBS } from './jobs';

serveJobs(JOBS);
