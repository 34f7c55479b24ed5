import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { readUserFile, writeUserFile } from '../../lib/system/user-file';
import { formatBytes } from '../../lib/text/bytes';
import { truncate } from '../../lib/text/excerpt';
import { messageOf } from '../../lib/text/problem';
import { maskSecrets } from '../../lib/text/secrets';
import { kindOf, type Stage } from './choose';
import type { Job, Result } from './job';
import { commandFinder } from './own-command';
import { type Batch, batchesFor, type Plan, type PlanContext, planFor } from './plan';
import { TOOL_NAMES } from './settings';
import { TOOLS } from './tools';
import type { FormatOutcome, FormatRun } from './types';

export const MAX_FILE_BYTES = 4 * 2 ** 20;
const MAX_MESSAGE_LINES = 10;
const MAX_MESSAGE_LENGTH = 800;
const PARALLEL_BATCHES = 4;
/** Typed ESLint rules build the whole program first. */
const BATCH_TIME_FACTOR = 3;
const NOTHING_DONE: readonly FormatOutcome[] = ['unchanged', 'unsuitable', 'missing'];
const NOT_THE_PROJECTS_CODE = new Set(['node_modules', 'site-packages', '.git', '.hg', '.svn']);

export interface FormatContext extends PlanContext {
  /** No tool is still running after this time. */
  deadline: number;
  isPaused(tool: string): boolean;
  /** Called as each file is done, so that a tool that keeps hanging is paused for the rest. */
  onRun(run: FormatRun): void;
}

/** Masked before it is cut, since half a secret is not recognised. */
function shortMessage(message: string, root: string): string {
  const lines = maskSecrets(stripVTControlCharacters(message.slice(0, 20 * MAX_MESSAGE_LENGTH)))
    .replaceAll(root + sep, '')
    .replace(/ ?━+/g, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !/^\s+at /.test(line));
  return truncate(
    lines
      .slice(0, MAX_MESSAGE_LINES)
      .map((line) => truncate(line.trimEnd(), 200))
      .join('\n'),
    MAX_MESSAGE_LENGTH,
  );
}

function readSource(file: string): { source: string; obstacle?: string } {
  try {
    if (statSync(file).size > MAX_FILE_BYTES)
      return { source: '', obstacle: `Larger than ${formatBytes(MAX_FILE_BYTES)}.` };
    const source = readUserFile(file) ?? '';
    return source.includes('\0') ? { source: '', obstacle: 'Not a text file.' } : { source };
  } catch (error) {
    return { source: '', obstacle: messageOf(error) };
  }
}

async function apply({ file, source }: Job, result: Result): Promise<[FormatOutcome, string?]> {
  if (!('text' in result)) return [result.outcome, result.message];
  if (result.text === source) return ['unchanged'];
  try {
    await writeUserFile(file, source, result.text);
    return ['formatted'];
  } catch (error) {
    return readSource(file).source === source ? ['unsuitable', messageOf(error)] : ['overtaken'];
  }
}

function report(
  context: FormatContext,
  { tool, job, isGuess }: Plan,
  startedAt: number,
  outcome: FormatOutcome,
  message = '',
): void {
  if (isGuess && NOTHING_DONE.includes(outcome)) return;
  const at = Date.now();
  context.onRun({
    at,
    file: job.file,
    tool,
    outcome,
    message: shortMessage(message, context.root),
    durationMs: at - startedAt,
  });
}

/** One start of one tool. Gives the number of files that there was no time left for. */
async function runBatch(plans: Batch, context: FormatContext): Promise<number> {
  const [{ tool, job, isBatched, run }] = plans;
  const startedAt = Date.now();
  const allowed = job.timeoutMs * (isBatched ? BATCH_TIME_FACTOR : 1);
  const timeoutMs = Math.min(allowed, context.deadline - startedAt);
  if (timeoutMs <= 0) return plans.length;
  if (context.isPaused(tool)) return 0;
  const failAll = (outcome: 'missing' | 'crashed', message: string): Result[] =>
    plans.map(() => ({ outcome, message }));
  const results = job.program
    ? await run(plans.map((plan) => ({ ...plan.job, timeoutMs }))).catch((error) =>
        failAll('crashed', messageOf(error)),
      )
    : failAll('missing', '');
  // A tool that was cut short by the deadline did not hang.
  if (timeoutMs < allowed && results.some((result) => 'outcome' in result && result.outcome === 'timeout'))
    return plans.length;
  for (const [index, plan] of plans.entries()) {
    report(context, plan, startedAt, ...(await apply(plan.job, results[index] as Result)));
  }
  return 0;
}

/** Runs one stage over real paths inside the root. Gives the number of files that there was no time left for. */
export async function formatFiles(files: readonly string[], stage: Stage, context: FormatContext): Promise<number> {
  const plans: Plan[] = [];
  for (const file of files) {
    if (
      relative(context.root, file)
        .split(sep)
        .some((part) => NOT_THE_PROJECTS_CODE.has(part))
    )
      continue;
    if (files.length > 1) await setImmediate();
    const { source, obstacle } = readSource(file);
    const plan = planFor(file, source, stage, context);
    if (plan && obstacle) report(context, plan, Date.now(), 'unsuitable', obstacle);
    else if (plan) plans.push(plan);
  }
  const queue = batchesFor(plans).values();
  let left = 0;
  const work = async (): Promise<void> => {
    for (const batch of queue) {
      const missed = await runBatch(batch, context);
      left += missed;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_BATCHES }, work));
  return left;
}

/** The files that some formatter may take, told by name alone so that many images or data files cost nothing. */
export async function sourceFilesAmong(files: readonly string[], { root, settings }: FormatContext): Promise<string[]> {
  const commandFor = commandFinder(settings.commands, root);
  const kinds = new Set(Object.values(TOOLS).flatMap((tool) => tool.kinds));
  return files.filter((file) => kinds.has(kindOf(file, '')) || commandFor(file));
}

/** Loads the folder's Prettier, if it has one, so that the turn's first edit does not wait for that. */
export async function warmUp(folder: string, context: FormatContext): Promise<void> {
  const plan = planFor(join(folder, 'index.ts'), 'let a: number = 1', 'format', context);
  if (plan?.tool === TOOL_NAMES.prettier && plan.job.program) await plan.run([plan.job]);
}
