export const VIEWS = ['inbox', 'hooks', 'backups', 'log', 'guard', 'projects', 'settings'] as const;
export type View = (typeof VIEWS)[number];

/** A place in the window. */
export interface ViewLink {
  view: View;
  params?: Record<string, string>;
}
