import { statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import type { FileEdit } from '../../core/event';
import { reportFault } from '../../core/faults';
import type { NewNotice } from '../../core/notice-types';
import { postNotice } from '../../core/notices';
import { isWithin } from '../../lib/system/folders';
import { realPathOf } from '../../lib/system/real-path';
import { filesChangedInTurn, withBackup } from '../backups';
import { belongsTo, sessionActivations, toolEnvironments } from '../environment';
import { isProtectedFile } from '../guard';
import { type FormatContext, formatFiles, sourceFilesAmong, warmUp } from './format-files';
import { forgetEdits, isPaused, lastRunOf, lastRunOn, pendingEdits, recordRun, rememberEdit } from './history';
import { PrettierPool } from './prettier-pool';
import { type FormatSettings, formatSection, TOOL_NAMES } from './settings';
import { type FormatRun, failureTitle, isFailure } from './types';
import { uncommitted } from './uncommitted';

/** Leaves the later steps a quarter of the engine's deadline. */
const TIME_BUDGET_MS = 41_000;
export const MAX_FILES_PER_TURN = 500;
const MAX_SYNTAX_ERRORS_TOLD = 5;

const poolOf = perEngine((engine) => {
  const pool = new PrettierPool();
  engine.onClose(() => pool.close());
  return pool;
});

function tellFailure({ project, reply }: Delivery, engine: Engine, run: FormatRun): void {
  if (!isFailure(run.outcome) || lastRunOf(engine.store.db, project.root, run.tool)?.outcome === run.outcome) return;
  const title = failureTitle(run.tool, run.outcome);
  const notice: NewNotice = {
    // A tool that fails on some files and not on others would otherwise be news every time.
    key: `format:${project.root}:${run.tool}:${run.outcome}:${new Date(run.at).toDateString()}`,
    kind: 'problem',
    title,
    body: run.message,
    project: project.root,
    link: { view: 'projects', params: { project: project.root, tab: 'format' } },
  };
  postNotice(engine, notice, () => reply.notes.push(`Hooktray: ${title.en} See the Projects view.`));
}

/** Each file is told of once, though the linter and the formatter may both stumble over it. */
function tellSyntaxError(
  delivery: Delivery,
  engine: Engine,
  { file, tool, message }: FormatRun,
  told: Set<string>,
): void {
  const { project, sessionId, reply } = delivery;
  if (told.has(file) || told.size === MAX_SYNTAX_ERRORS_TOLD) return;
  // At a turn's end this makes Claude carry on, which must not happen twice over one error.
  const isNews = (): boolean => lastRunOn(engine.store.db, project.root, sessionId, file)?.message !== message;
  if (delivery.kind === 'turn-end' && (delivery.wasContinued || !isNews())) return;
  told.add(file);
  reply.context.push(
    `${relative(project.root, file)} was left unformatted, because ${tool} could not parse it:\n${message}`,
  );
}

function contextFor(delivery: Delivery, engine: Engine, settings: FormatSettings): FormatContext {
  const { at, project, sessionId, env } = delivery;
  const { db } = engine.store;
  const activations = sessionActivations(db, sessionId);
  const activated = (folder: string): string[] =>
    (activations.find((each) => isWithin(folder, each.folder)) ?? activations.at(-1))?.footprint.pathFirst ?? [];
  const told = new Set<string>();
  return {
    root: project.root,
    settings,
    prettier: poolOf(engine),
    envFor: toolEnvironments(engine, project, env, activated),
    deadline: at + TIME_BUDGET_MS,
    isPaused: (tool) => isPaused(db, project.root, sessionId, tool, Date.now()),
    onRun(run) {
      if (run.outcome === 'syntax') tellSyntaxError(delivery, engine, run, told);
      else tellFailure(delivery, engine, run);
      engine.writes.add(() => recordRun(engine.store.db, project.root, sessionId, run));
      engine.changed('projects');
    },
  };
}

/** The real path of a file that may be formatted. A symlink is judged by both of its names. */
function formattable({ project, cwd }: Delivery, engine: Engine, path: string): string | undefined {
  const named = resolve(cwd, path);
  const file = realPathOf(named);
  if (!file || !statSync(file).isFile() || !belongsTo(engine, project, dirname(file), formatSection)) return undefined;
  return [...new Set([named, file])].some((each) => isProtectedFile(engine.store, project, each)) ? undefined : file;
}

export async function afterEdit(
  delivery: Delivery,
  engine: Engine,
  edits: FileEdit[],
  settings: FormatSettings,
  worksAtTurnEnd: boolean,
): Promise<void> {
  const { sessionId, subagent, at } = delivery;
  const files = edits.flatMap(({ path }) => formattable(delivery, engine, path) ?? []);
  if (files.length === 0) return;
  for (const file of worksAtTurnEnd ? files : [])
    engine.writes.add(() => rememberEdit(engine.store.db, sessionId, { file, agentId: subagent?.id ?? '', at }));
  if (settings.timing === 'edit') await formatFiles(files, 'format', contextFor(delivery, engine, settings));
}

export async function atTurnEnd(
  delivery: Delivery<'turn-end'>,
  engine: Engine,
  settings: FormatSettings,
): Promise<void> {
  const { at, project, sessionId, tasks, reply } = delivery;
  const { db } = engine.store;
  const context = contextFor(delivery, engine, settings);
  const pending = pendingEdits(db, sessionId);
  // A subagent that works on in the background has not ended its turn, and still needs its imports.
  const busy = tasks?.map(({ id }) => id) ?? [];
  const edits = pending.filter(({ agentId }) => !busy.includes(agentId));
  const known = new Set(pending.map(({ file }) => file));
  const others = (await filesChangedInTurn(delivery, engine)).filter((file) => !known.has(file));
  const all = [
    ...edits.map(({ file }) => file),
    ...(await uncommitted(others, project.root, context.envFor(project.root))),
  ];
  const changed = all.length > MAX_FILES_PER_TURN ? await sourceFilesAmong(all, context) : all;
  const files = [
    ...new Set(changed.slice(0, MAX_FILES_PER_TURN).flatMap((path) => formattable(delivery, engine, path) ?? [])),
  ];
  let left = Math.max(0, changed.length - MAX_FILES_PER_TURN);
  if (files.length > 0) {
    await withBackup(delivery, engine, files, async () => {
      // Fixes leave gaps and long lines, so the formatter comes last.
      if (settings.lintFixes) await formatFiles(files, 'lint', context);
      left += await formatFiles(files, 'format', context);
    });
  }
  engine.writes.add(() => forgetEdits(engine.store.db, sessionId, edits, at));
  if (left > 0) {
    reply.notes.push(
      `Hooktray left ${left} changed ${left === 1 ? 'file' : 'files'} unformatted: a turn's end takes at most ${MAX_FILES_PER_TURN} files and about 40 seconds.`,
    );
  }
}

/** Runs after the reply has left, while the model thinks. */
export function prepare(delivery: Delivery, engine: Engine, settings: FormatSettings): void {
  setImmediate(async () => {
    try {
      const { project } = delivery;
      const lastFile = lastRunOf(engine.store.db, project.root, TOOL_NAMES.prettier)?.file;
      const file = lastFile && formattable(delivery, engine, lastFile);
      await warmUp(file ? dirname(file) : project.root, contextFor(delivery, engine, settings));
    } catch (error) {
      reportFault(engine, 'loading Prettier', error);
    }
  });
}
