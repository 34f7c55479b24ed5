import type { ScanListener } from './scan';

/** Past this many, a full scan is cheaper than remembering them. */
export const MAX_DIRTY_PATHS = 100_000;

/** Collects the paths of a project that changed, so that a sweep costs as much as the changes do. */
export interface Watcher extends Partial<ScanListener> {
  /** Whether `take` gives every change made before it was called. */
  readonly isExact: boolean;
  /** It could not start or go on, and is of no further use. */
  readonly isBroken: boolean;
  /** The paths to look at again, or undefined if only a full scan will do. */
  take(): Promise<Set<string> | undefined>;
  close(): void | Promise<void>;
}
