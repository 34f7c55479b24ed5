import { type ReactElement, useEffect, useState } from 'react';
import { filterOf, type LogFilter, type LogTarget, sumOf } from '../../src/features/log/types';
import { call } from '../bridge/call';
import { ConfirmDialog } from '../components/dialog';
import { commonText } from '../components/texts';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { logText } from './texts';

export interface Deletion {
  name: keyof (typeof logText)['en']['deleteActions'];
  target: LogTarget;
}

export const deletionOf = (id: number): Deletion => ({
  name: 'entry',
  target: { entries: { from: id, before: id + 1 } },
});

export async function countEntries(filter: LogFilter): Promise<number> {
  return sumOf(await call('log.activity', { filter })).total;
}

interface DeleteDialogProps {
  deletion: Deletion;
  onConfirm(): void;
  onClose(): void;
}

export function DeleteDialog({ deletion: { name, target }, ...events }: DeleteDialogProps): ReactElement {
  const text = useText(logText);
  const { loading } = useText(commonText);
  const [count, setCount] = useState<number>();
  useEffect(() => void attempt(countEntries(filterOf(target))).then(setCount), [target]);
  return (
    <ConfirmDialog title={text.deleteActions[name]} confirmLabel={text.delete} {...events}>
      <p>{count === undefined ? loading : text.deleteBody(count)}</p>
      {'whole' in target && <p className="text-muted">{text.deleteAlso}</p>}
    </ConfirmDialog>
  );
}
