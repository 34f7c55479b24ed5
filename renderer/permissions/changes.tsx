import type { ReactElement } from 'react';
import type { RuleChange, RuleEdit } from '../../src/features/permissions/calls';
import { call } from '../bridge/call';
import { type Query, useQuery } from '../bridge/use-query';
import { DiffView } from '../components/diff-view';
import { Path } from '../components/path';
import { ErrorNote } from '../components/status';
import { attempt, toast } from '../components/toast';
import { useText } from '../shell/appearance';
import { permissionsText } from './texts';

export interface Preview extends Query<RuleChange[]> {
  /** Undefined unless the diff on screen is that of the edits. Gives whether it was saved. */
  save?(message?: string): Promise<boolean>;
}

/** What some edits would do to their files, and a way to save exactly that. */
export function usePreview(edits: RuleEdit[]): Preview {
  const text = useText(permissionsText);
  const query = useQuery('permissions.preview', edits.length > 0 ? { edits } : null);
  const changes = query.isLoading || query.error ? undefined : query.data;
  if (!changes?.length) return query;
  const undo = async (): Promise<unknown> =>
    (await attempt(call('permissions.save', { changes, isUndo: true }))) && toast(text.undone);
  const save = async (message = text.saved): Promise<boolean> => {
    const isSaved = (await attempt(call('permissions.save', { changes }))) === true;
    if (isSaved) toast(message, { action: { label: text.undo, run: undo } });
    return isSaved;
  };
  return { ...query, save };
}

export function Changes({ preview: { data, error } }: { preview: Preview }): ReactElement {
  if (error) return <ErrorNote error={error} />;
  return (
    <>
      {data?.map(({ path, before, after }) => (
        <div key={path} className="flex min-w-0 flex-col gap-1">
          <Path path={path} className="text-muted" />
          <DiffView before={before ?? ''} after={after ?? ''} path={path} />
        </div>
      ))}
    </>
  );
}
