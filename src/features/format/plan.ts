import { dirname, join } from 'node:path';
import { isBatchFile, survivesCmd } from '../../lib/system/cmd-exe';
import { foldersUp } from '../../lib/system/folders';
import { withFoldersFirst } from '../../lib/system/programs';
import type { Variables } from '../../lib/system/variables';
import { chooseTool, kindOf, type Stage } from './choose';
import { type Job, NOT_FOR_CMD, type Result } from './job';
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
  /** The tool may well not know this kind of file, so it is no news if it does nothing. */
  isGuess?: boolean;
  run(jobs: Job[]): Promise<Result[]>;
}

/** The files that one start of a tool takes. */
export type Call = [Plan, ...Plan[]];

async function runOne(tool: Exclude<Tool, { runAll: unknown }>, job: Job, prettier: PrettierPool): Promise<Result> {
  if (tool.reaches && !(await tool.reaches(job))) return { text: job.source };
  return isBatchFile(job.program) && !survivesCmd(job.file) ? NOT_FOR_CMD : tool.run(job, prettier);
}

export async function planFor(
  file: string,
  source: string,
  stage: Stage,
  context: PlanContext,
): Promise<Plan | undefined> {
  const { root, settings, prettier } = context;
  const env = (): Variables => context.envFor(dirname(file));
  const base = { file, source, root, timeoutMs: settings.timeoutSeconds * 1000 };

  if (stage === 'format' && settings.commands.length > 0) {
    const { commandFinder, runOwnCommand, shellFor } = await import('./own-command');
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

export function callsFor(plans: readonly Plan[]): Call[] {
  const calls: Call[] = [];
  const batches = new Map<string, Call>();
  const length = (call: Plan[]): number => call.reduce((sum, { job }) => sum + job.file.length + ' ""'.length, 0);
  for (const plan of plans) {
    const key = JSON.stringify([plan.job.program, plan.job.folder]);
    const batch = plan.isBatched && batches.get(key);
    if (batch && length([...batch, plan]) <= MAX_BATCH_CHARACTERS) batch.push(plan);
    else {
      const call: Call = [plan];
      calls.push(call);
      batches.set(key, call);
    }
  }
  return calls;
}
