export type VersionCause = 'outside' | 'connect' | 'disconnect' | 'edit' | 'revert' | 'fix';

export interface Version {
  id: number;
  at: number;
  cause: VersionCause;
  /** Null if there was no file, or it was not JSON. */
  hookCount: number | null;
}
