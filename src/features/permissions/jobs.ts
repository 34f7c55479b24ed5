import { coverage } from './coverage';
import { previewEdits } from './edits';
import { listRules } from './listing';
import { ranking } from './ranking';

/** Everything whose time depends on the number of requests or rules. The engine runs these in a worker. */
export const JOBS = { ranking, coverage, listRules, previewEdits };
