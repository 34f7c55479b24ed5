import { dirname, join } from 'node:path';
import { isBatchFile, survivesCmd } from '../../lib/system/cmd-exe';
import { foldersUp } from '../../lib/system/folders';
import { withFoldersFirst } from '../../lib/system/programs';
import type { Variables } from '../../lib/system/variables';
import { chooseTool, kindOf, type Stage } from './choose';
import { type Job, NOT_FOR_CMD, type Result } from './job';
import { commandFinder, runOwnCommand, shellFor } from './own-command';
import type { PrettierPool } from './prettier-pool';
import { type FormatSettings, TOOL_NAMES } from './settings';
import { locateTool, TOOLS, type Tool } from './tools';

/** Windows starts no program with a command line over 32,767 characters. */
const MAX_BATCH_CHARACTERS = 30_000;

export interface PlanContext {
  root: string;
  settings: FormatSettings;
  prettier: PrettierPool;
  /** The environment, PATH above all, in which a tool for a file in this folder runs. */
  envFor(folder: string): Variables;
}

/** A tool that is ready to run, or found missing. */
export interface Plan {
  tool: string;
  job: Job;
  isBatched: boolean;
  /** The tool may not know this kind of file, so a run that changes nothing is not reported. */
  isGuess?: boolean;
  run(jobs: Job[]): Promise<Result[]>;
}

/** The files that one start of a tool takes. */
export type Batch = [Plan, ...Plan[]];

async function runOne(tool: Exclude<Tool, { runAll: unknown }>, job: Job, prettier: PrettierPool): Promise<Result> {
  if (tool.reaches && !tool.reaches(job)) return { text: job.source };
  return isBatchFile(job.program) && !survivesCmd(job.file) ? NOT_FOR_CMD : tool.run(job, prettier);
}

export function planFor(file: string, source: string, stage: Stage, context: PlanContext): Plan | undefined {
  const { root, settings, prettier } = context;
  const env = (): Variables => context.envFor(dirname(file));
  const base = { file, source, root, timeoutMs: settings.timeoutSeconds * 1000 };

  if (stage === 'format' && settings.commands.length > 0) {
    const own = commandFinder(settings.commands, root)(file);
    if (own) {
      const binFolders = foldersUp(dirname(file), root).map((folder) => join(folder, 'node_modules', '.bin'));
      const job = {
        ...base,
        folder: root,
        env: withFoldersFirst(env(), binFolders),
        program: shellFor(env()),
      };
      return {
        tool: own.command,
        job,
        isBatched: false,
        run: (jobs) => Promise.all(jobs.map((each) => runOwnCommand(own, each))),
      };
    }
  }

  const kind = kindOf(file, source);
  const choice = chooseTool({ file, kind, root, stage, env, off: settings.off });
  if (!choice) return undefined;
  const tool = TOOLS[choice.id];
  const job = { ...base, folder: choice.folder, env: env(), program: '' };
  job.program = locateTool(choice.id, dirname(file), job.env) ?? '';
  return {
    tool: TOOL_NAMES[choice.id],
    job,
    isBatched: 'runAll' in tool,
    isGuess: !tool.kinds.includes(kind),
    run: 'runAll' in tool ? tool.runAll : (jobs) => Promise.all(jobs.map((each) => runOne(tool, each, prettier))),
  };
}

export function batchesFor(plans: readonly Plan[]): Batch[] {
  const batches: Batch[] = [];
  const open = new Map<string, Batch>();
  const length = (batch: Plan[]): number => batch.reduce((sum, { job }) => sum + job.file.length + ' ""'.length, 0);
  for (const plan of plans) {
    const key = JSON.stringify([plan.job.program, plan.job.folder]);
    const batch = plan.isBatched && open.get(key);
    if (batch && length([...batch, plan]) <= MAX_BATCH_CHARACTERS) batch.push(plan);
    else {
      const batch: Batch = [plan];
      batches.push(batch);
      open.set(key, batch);
    }
  }
  return batches;
}
