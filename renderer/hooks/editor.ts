import type { PlacedHook } from '../../src/features/hooks/hook-list';
import type { WorkingFile } from './drafts';

/** What the form opens on. */
export interface FormRequest {
  event?: string;
  editing?: { path: string; hook: PlacedHook };
}

/** What the view hands to each of its tabs. */
export interface Editor {
  files: WorkingFile[];
  /** The user's file first. */
  editable: WorkingFile[];
  project?: string;
  selectedKey?: string;
  /** Shows a hook in the list. */
  select(key: string): void;
  openForm(request: FormRequest): void;
  reviewAndSave(): void;
}
