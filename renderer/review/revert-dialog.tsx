import type { ReactElement } from 'react';
import type { ReviewScope } from '../../src/features/backups/review/types';
import { DOUBTS, EFFECTS, OBSTACLES } from '../../src/features/backups/wording';
import { nameOf, reportRestore } from '../backups/restoring';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Path } from '../components/path';
import { Badge, Callout, ErrorNote } from '../components/status';
import { useLanguage, useText } from '../shell/appearance';
import { reviewText } from './texts';

interface RevertDialogProps {
  scope: ReviewScope;
  path: string;
  project: string;
  onClose(): void;
}

/** An undo of one file: the same plan and the same checks as for all of them. */
export function RevertDialog({ scope, path, project, onClose }: RevertDialogProps): ReactElement {
  const text = useText(reviewText);
  const language = useLanguage();
  const { data, error } = useQuery('backups.reviewRevertPlan', { scope, path });
  const items = data?.items ?? [];
  const obstacle = items.find((item) => item.obstacle)?.obstacle;
  const doubt = items.find((item) => item.doubt)?.doubt;
  const isConflict = items.some((item) => item.isConflict);
  const revert = (): void => {
    onClose();
    if (data) reportRestore(call('backups.undo', { scope: data.scope, keys: items.map(({ key }) => key) }));
  };
  return (
    <Dialog
      title={text.revertTitle(nameOf(path))}
      onClose={onClose}
      actions={
        <Button
          variant={isConflict ? 'danger' : 'primary'}
          disabled={items.length === 0 || Boolean(obstacle)}
          onClick={revert}
        >
          {text.revert}
        </Button>
      }
    >
      <ErrorNote error={error} />
      {items.map((item) => (
        <div key={item.key} className="flex items-center gap-2">
          <Badge>{EFFECTS[item.effect][language]}</Badge>
          <Path path={item.type === 'folder' ? `${item.path}/` : item.path} root={project} />
          {item.movesTo && (
            <>
              <span aria-hidden>→</span>
              <Path path={item.movesTo} root={project} />
            </>
          )}
        </div>
      ))}
      {obstacle && <Callout tone="danger">{text.cannotRevert(OBSTACLES[obstacle][language])}</Callout>}
      {!obstacle && isConflict && <Callout tone="warning">{text.conflict}</Callout>}
      {!obstacle && doubt && <Callout tone="warning">{text.uncertainBecause(DOUBTS[doubt][language])}</Callout>}
      {data && !obstacle && (
        <div className="text-muted">{items.length > 0 ? text.revertHint : text.nothingToRevert}</div>
      )}
    </Dialog>
  );
}
