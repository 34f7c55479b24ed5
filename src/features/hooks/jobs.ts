import type { Store } from '../../store/store';
import { readUserFile } from '../../store/user-file';
import { Problem } from '../../text/problem';
import { checkFile, surroundingsOf } from './doctor/check-file';
import type { Finding } from './doctor/finding';
import { fixAll } from './doctor/fixes';
import { hooksInText } from './hook-list';
import { noteOutsideChange, type OutsideChange } from './outside-changes';
import { reviewOf } from './review';
import { saveChanges } from './save';
import { stateOf } from './source-state';
import { editableSources, settingsVariables, sourcesFor } from './sources';
import { isEditable, type Review, type Source, type SourceState } from './types';

/** An outside change, with the hooks that wait for review after it. */
export interface News extends OutsideChange {
  source: Source;
  review?: Review;
}

function newsOf({ db, locations }: Store, source: Source, hasReview: boolean): News[] {
  try {
    const text = readUserFile(source.path);
    const change = noteOutsideChange(db, source.path, text);
    const hooks = change && hasReview && source.project ? hooksInText(text) : undefined;
    return change ? [{ ...change, source, review: hooks && reviewOf(db, source, hooks, locations.home) }] : [];
  } catch (error) {
    // The editor shows why a file cannot be read.
    if (error instanceof Problem) return [];
    throw error;
  }
}

/** Everything whose time depends on the size of a settings file or of its scripts. A live engine uses a worker. */
export const HOOK_JOBS = {
  observe: (store: Store, source: Source): News[] => newsOf(store, source, true),
  async overview(store: Store, project: string | undefined): Promise<{ sources: SourceState[]; news: News[] }> {
    const files = sourcesFor(store.locations, project);
    const news = files.filter(isEditable).flatMap((source) => newsOf(store, source, false));
    const variables = Object.keys(settingsVariables(files));
    const sources = await Promise.all(files.map((source) => stateOf(store, source, variables)));
    return { sources, news: news.map((item) => ({ ...item, review: sources[files.indexOf(item.source)]?.review })) };
  },
  check({ locations }: Store, source: Source, text: string): Promise<Finding[]> {
    const variables = Object.keys(settingsVariables(editableSources(locations, source.project)));
    return checkFile(source, text, locations.home, variables);
  },
  fixAll: (_: Store, source: Source, text: string): string => fixAll(text, surroundingsOf(source)).text,
  save: saveChanges,
};
