import type { Store } from '../../store/store';
import { readUserFile } from '../../store/user-file';
import { Problem } from '../../text/problem';
import { checkFile } from './doctor/check-file';
import { readHook } from './doctor/hook-reading';
import { scriptReader } from './doctor/script-files';
import { hooksInText, type PlacedHook } from './hook-list';
import { keepFindings, lastFindings } from './last-findings';
import { lossOf } from './outside-changes';
import { overlapOf } from './overlaps';
import { reviewOf } from './review';
import { switchedOffHooks } from './switched-off';
import { isEditable, type Overlap, type Source, type SourceState } from './types';

function overlapsIn(source: Source, hooks: PlacedHook[], home: string): Overlap[] {
  if (!isEditable(source)) return [];
  const read = scriptReader({ home, project: source.project });
  return hooks.flatMap((hook) => {
    const feature = overlapOf(
      hook,
      readHook(hook.handler).scripts.flatMap((use) => read(use)?.text ?? []),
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

/** All that the editor shows of one file. `variables` are those that the files around it set. */
export async function stateOf(store: Store, source: Source, variables: string[]): Promise<SourceState> {
  const {
    db,
    locations: { home },
  } = store;
  const state = plainStateOf(store, source);
  if (state.problem) return state;
  try {
    const findings = await checkFile(source, state.text ?? '', home, variables);
    keepFindings(db, source.path, state.text ?? '', findings);
    const hooks = hooksInText(state.text);
    const [review, overlaps] = [reviewOf(db, source, hooks, home), overlapsIn(source, hooks, home)];
    return { ...state, findings, review, overlaps, loss: lossOf(db, source.path, state.text) };
  } catch (error) {
    return { ...state, text: null, ...problemOf(error) };
  }
}
