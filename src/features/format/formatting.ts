import { statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { editedPath } from '../../agents/claude/tools';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import { postNotice } from '../../core/notices';
import { isWithin } from '../../lib/system/folders';
import { stringAt } from '../../lib/text/json-value';
import { realPathOf } from '../../store/project-files';
import { filesChangedInTurn, withBackup } from '../backups/links';
import { sessionActivations } from '../environment/history';
import { belongsTo, toolEnvironments } from '../environment/project-tools';
import { isProtectedFile } from '../guard/protected-files';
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
  const posted = postNotice(engine, {
    // A tool that fails on some files and not on others would otherwise be news every time.
    key: `format:${project.root}:${run.tool}:${run.outcome}:${new Date(run.at).toDateString()}`,
    kind: 'problem',
    title,
    body: run.message,
    project: project.root,
    link: { view: 'projects', params: { project: project.root, tab: 'format' } },
  });
  if (posted !== null) reply.notes.push(`Hooktray: ${title.en} See the Projects view.`);
}

/** Each file is told of once, though the linter and the formatter may both stumble over it. */
function tellSyntaxError(
  delivery: Delivery,
  engine: Engine,
  { file, tool, message }: FormatRun,
  told: Set<string>,
): void {
  const { event, project, payload, reply } = delivery;
  if (told.has(file) || told.size === MAX_SYNTAX_ERRORS_TOLD) return;
  // On Stop this makes Claude carry on, which must not happen twice over one error.
  const isNews = (): boolean => lastRunOn(engine.store.db, project.root, payload.session_id, file)?.message !== message;
  if (event === 'Stop' && (payload.stop_hook_active || !isNews())) return;
  told.add(file);
  reply.context.push(
    `${relative(project.root, file)} was left unformatted, because ${tool} could not parse it:\n${message}`,
  );
}

function contextFor(delivery: Delivery, engine: Engine, settings: FormatSettings): FormatContext {
  const { at, project, payload, env } = delivery;
  const { db } = engine.store;
  const activations = sessionActivations(db, payload.session_id);
  const activated = (folder: string): string[] =>
    (activations.find((each) => isWithin(folder, each.folder)) ?? activations.at(-1))?.footprint.pathFirst ?? [];
  const told = new Set<string>();
  return {
    root: project.root,
    settings,
    prettier: poolOf(engine),
    envFor: toolEnvironments(engine, project, env, activated),
    deadline: at + TIME_BUDGET_MS,
    isPaused: (tool) => isPaused(db, project.root, payload.session_id, tool, Date.now()),
    onRun(run) {
      if (run.outcome === 'syntax') tellSyntaxError(delivery, engine, run, told);
      else tellFailure(delivery, engine, run);
      recordRun(db, project.root, payload.session_id, run);
      engine.changed('projects');
    },
  };
}

/** The real path of a file that may be formatted. A symlink is judged by both of its names. */
function formattable({ project, cwd }: Delivery, engine: Engine, path: string): string | undefined {
  const named = resolve(cwd, path);
  const file = realPathOf(named);
  if (!file || !statSync(file).isFile() || !belongsTo(engine, project, dirname(file), formatSection)) return undefined;
  return [...new Set([named, file])].some((each) => isProtectedFile(engine, project, each)) ? undefined : file;
}

export async function afterEdit(
  delivery: Delivery,
  engine: Engine,
  settings: FormatSettings,
  worksAtTurnEnd: boolean,
): Promise<void> {
  const { session_id: sessionId, agent_id: agentId = '' } = delivery.payload;
  const path = delivery.tool && editedPath(delivery.tool);
  const file = path && formattable(delivery, engine, path);
  if (!file) return;
  if (worksAtTurnEnd) rememberEdit(engine.store.db, sessionId, { file, agentId, at: delivery.at });
  if (settings.timing === 'edit') await formatFiles([file], 'format', contextFor(delivery, engine, settings));
}

export async function atTurnEnd(delivery: Delivery, engine: Engine, settings: FormatSettings): Promise<void> {
  const { at, project, payload, reply } = delivery;
  const { db } = engine.store;
  const context = contextFor(delivery, engine, settings);
  const pending = pendingEdits(db, payload.session_id);
  // A subagent that works on in the background has not ended its turn, and still needs its imports.
  const busy = payload.background_tasks?.map((task) => stringAt(task, 'id')) ?? [];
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
  forgetEdits(db, payload.session_id, edits, at);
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
