export const SIDEBAR_VIEWS = [
  'inbox',
  'hooks',
  'backups',
  'log',
  'guard',
  'permissions',
  'projects',
  'settings',
] as const;
/** The others are opened by a link. */
export const VIEWS = [...SIDEBAR_VIEWS, 'review'] as const;
export type View = (typeof VIEWS)[number];

/** A place in the window. */
export interface ViewLink {
  view: View;
  params?: Record<string, string>;
}
