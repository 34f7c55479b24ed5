import type { WorkingFile } from './drafts';
import type { HookFormState } from './forms';

/** What the view hands to each of its tabs. */
export interface Editor {
  files: WorkingFile[];
  /** The user's file first. */
  editable: WorkingFile[];
  /** Where a new hook goes, and whose history is shown, unless the person chooses another file. */
  defaultPath: string;
  project?: string;
  selectedKey?: string;
  /** Shows a hook in the list. */
  select(key: string): void;
  openForm(request: { event?: string; editing?: HookFormState['editing'] }): void;
  reviewAndSave(): void;
}
