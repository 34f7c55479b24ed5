import { readFileSync } from 'node:fs';
import { readUserFile } from '../../lib/system/user-file';
import { Problem } from '../../lib/text/problem';
import { entryFile } from '../../store/locations';
import type { Store } from '../../store/store';
import { checkFile, surroundingsOf } from './doctor/check-file';
import { readHook } from './doctor/hook-reading';
import { type ScriptReader, scriptsAround } from './doctor/script-files';
import { hooksInText, type PlacedHook } from './hook-list';
import { type Check, keepCheck, lastFindings, standingCheck } from './last-check';
import { lossOf } from './outside-changes';
import { overlapOf } from './overlaps';
import { reviewedCount, reviewOf } from './review';
import { switchedOffHooks } from './switched-off';
import { isEditable, type Overlap, type Source, type SourceState } from './types';

function overlapsIn(source: Source, hooks: PlacedHook[], reader: ScriptReader): Overlap[] {
  if (!isEditable(source)) return [];
  return hooks.flatMap((hook) => {
    const feature = overlapOf(
      hook,
      readHook(hook.handler).scripts.flatMap((use) => reader.read(use)?.text ?? []),
    );
    return feature ? { hook, feature } : [];
  });
}

function problemOf(error: unknown): Pick<SourceState, 'problem'> {
  if (error instanceof Problem) return { problem: error.text };
  throw error;
}

function plainStateOf({ db }: Store, source: Source): SourceState {
  const state = { ...source, text: null, findings: [], overlaps: [], switchedOff: switchedOffHooks(db, source.path) };
  try {
    return { ...state, text: readUserFile(source.path) };
  } catch (error) {
    return { ...state, ...problemOf(error) };
  }
}

/** What can be shown of a file at once: its text, and the doctor's last word on that text. */
export function glanceAt(store: Store, source: Source): SourceState {
  const state = plainStateOf(store, source);
  return { ...state, findings: lastFindings(store.db, source.path, state.text ?? '') };
}

/** All but the text and the scripts that a check depends on. The worker's file names its build's parts by their hashes. */
function contextOf({ db, locations }: Store, source: Source, variables: string[]): string {
  const { variables: names = [], ...surroundings } = surroundingsOf(source, variables);
  const build = readFileSync(entryFile('hooks-worker'), 'utf8');
  const { PATH } = process.env;
  return JSON.stringify([
    build,
    source,
    locations.home,
    surroundings,
    [...names].sort(),
    PATH,
    reviewedCount(db, source.path),
  ]);
}

async function checkOf(store: Store, source: Source, text: string, variables: string[]): Promise<Check> {
  const context = contextOf(store, source, variables);
  const standing = standingCheck(store.db, source.path, text, context);
  if (standing) return standing;
  const reader = scriptsAround(source, store.locations.home);
  const findings = await checkFile(source, text, reader, variables);
  const hooks = hooksInText(text);
  const check = {
    findings,
    review: reviewOf(store.db, source, hooks, reader),
    overlaps: overlapsIn(source, hooks, reader),
  };
  keepCheck(store.db, source.path, text, context, check, reader.files.values());
  return check;
}

/** All that the editor shows of one file. `variables` are those that the files around it set. */
export async function stateOf(store: Store, source: Source, variables: string[]): Promise<SourceState> {
  const state = plainStateOf(store, source);
  if (state.problem) return state;
  try {
    const check = await checkOf(store, source, state.text ?? '', variables);
    return { ...state, ...check, loss: lossOf(store.db, source.path, state.text) };
  } catch (error) {
    return { ...state, text: null, ...problemOf(error) };
  }
}
