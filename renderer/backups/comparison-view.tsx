import type { ReactElement } from 'react';
import type { Comparison, Side } from '../../src/features/backups/types';
import { formatBytes } from '../../src/lib/text/bytes';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { DiffView } from '../components/diff-view';
import { useSecretHider } from '../components/use-secret-hider';
import { useText } from '../shell/appearance';
import { backupsText } from './texts';

export const textIn = (side: Side): string | undefined =>
  side.kind === 'text' ? side.text : side.kind === 'absent' ? '' : undefined;
export const permissionsOf = (side: Side): string | undefined =>
  'mode' in side && side.kind !== 'link' ? (side.mode & 0o7777).toString(8) : undefined;

export function useSideName(): (side: Side) => string {
  const text = useText(backupsText);
  return (side) => {
    if ('size' in side) return text[side.kind](formatBytes(side.size));
    if ('text' in side) return side.kind === 'link' ? text.link(revealHidden(side.text)) : text.textFile;
    return text.sides[side.kind];
  };
}

/** A diff where both sides are text, and otherwise a line that says what they are. */
export function ComparisonView({
  comparison: { before, after, secrets },
  path,
}: {
  comparison: Comparison;
  path: string;
}): ReactElement {
  const text = useText(backupsText);
  const nameOf = useSideName();
  const [old, next] = [textIn(before), textIn(after)];
  const hide = useSecretHider(old ?? '', next ?? '', secrets);
  const [from, to] = [permissionsOf(before), permissionsOf(after)];
  const isDiff = old !== undefined && next !== undefined && (old !== next || before.kind === after.kind);
  return (
    <>
      {from && to && from !== to && <div className="text-muted">{text.permissions(from, to)}</div>}
      {isDiff ? (
        <DiffView before={old} after={next} path={path} hide={hide} />
      ) : (
        <div className="break-words text-muted">{text.fromTo(nameOf(before), nameOf(after))}</div>
      )}
    </>
  );
}
