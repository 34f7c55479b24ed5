import type { ReactElement } from 'react';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { useQuery } from '../bridge/use-query';
import { classes } from './classes';

const inside = (path: string, folder?: string): string | undefined =>
  folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length)) ? path.slice(folder.length) : undefined;

/** Shortens a path to one relative to `root`, or else to `~`. */
export function useShortPath(): (path: string, root?: string) => string {
  const home = useQuery('app.info').data?.home;
  return (path, root) => {
    const fromHome = inside(path, home);
    return revealHidden(inside(path, root)?.slice(1) ?? (fromHome === undefined ? path : `~${fromHome}`));
  };
}

/** One line, with the whole path as its tooltip. Where room is short it loses its start, which says the least. */
export function Path({ path, root, className }: { path: string; root?: string; className?: string }): ReactElement {
  return (
    <span title={path} className={classes('truncate text-left font-mono text-xs [direction:rtl]', className)}>
      <bdi dir="ltr">{useShortPath()(path, root)}</bdi>
    </span>
  );
}
