import { type ReactElement, useState } from 'react';
import type { RestoreResult } from '../../src/features/backups/types';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { ConfirmDialog, Dialog } from '../components/dialog';
import { Checkbox } from '../components/fields';
import { Path } from '../components/path';
import { PathInput } from '../components/path-input';
import { attempt, toast } from '../components/toast';
import { useText } from '../shell/appearance';
import { nameOf, reportRestore } from './restoring';
import { backupsText } from './texts';

interface RestoreToProps {
  suggestion: string;
  restore(destination: string): Promise<RestoreResult>;
  onClose(): void;
}

export function RestoreToDialog({ suggestion, restore, onClose }: RestoreToProps): ReactElement {
  const text = useText(backupsText);
  const [destination, setDestination] = useState(suggestion);
  return (
    <Dialog
      title={text.restoreTo}
      onClose={onClose}
      onSubmit={async () => (await reportRestore(restore(destination))) && onClose()}
      actions={
        <Button type="submit" variant="primary" disabled={destination === ''}>
          {text.restore}
        </Button>
      }
    >
      <PathInput label={text.destination} kind="save" value={destination} onChange={setDestination} />
      <div className="text-muted">{text.destinationHint}</div>
    </Dialog>
  );
}

export function ForgetButton({ path }: { path: string }): ReactElement {
  const text = useText(backupsText);
  const [isOpen, setOpen] = useState(false);
  const [exclude, setExclude] = useState(false);
  const forget = async (): Promise<void> => {
    const erased = await attempt(call('backups.forget', { path, exclude }));
    if (erased !== undefined) toast(text.forgotten(erased));
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>{text.forget}</Button>
      {isOpen && (
        <ConfirmDialog
          title={text.forgetTitle(nameOf(path))}
          confirmLabel={text.forgetConfirm}
          onConfirm={forget}
          onClose={() => setOpen(false)}
        >
          <Path path={path} />
          <p>{text.forgetBody}</p>
          <Checkbox checked={exclude} onChange={setExclude}>
            {text.forgetAndExclude}
          </Checkbox>
        </ConfirmDialog>
      )}
    </>
  );
}
