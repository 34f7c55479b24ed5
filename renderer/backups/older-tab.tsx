import { type ReactElement, useState } from 'react';
import type { OlderBackup } from '../../src/features/backups/types';
import { formatBytes } from '../../src/lib/text/bytes';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Scroller } from '../components/layout';
import { Path } from '../components/path';
import { ErrorNote } from '../components/status';
import { Time } from '../components/time';
import { useText } from '../shell/appearance';
import { type BrowseProps, Browser, usePaging } from './browser';
import { ComparisonView, useSideName } from './comparison-view';
import { RestoreToDialog } from './path-dialogs';
import { backupsText } from './texts';

function Detail({ backup: { id, name }, project }: { backup: OlderBackup; project: string | undefined }): ReactElement {
  const text = useText(backupsText);
  const sideName = useSideName();
  const [isChoosingPlace, setChoosingPlace] = useState(false);
  const { data: comparison, error } = useQuery('backups.previewOlder', { id });
  return (
    <>
      <div className="flex items-center gap-2 border-b px-4 py-2">
        <h2 className="flex min-w-0 flex-1 font-semibold">
          <Path path={id} />
        </h2>
        <Button onClick={() => setChoosingPlace(true)}>{text.restoreTo}</Button>
      </div>
      <Scroller label={text.details}>
        <p className="text-muted">{text.olderBody}</p>
        <ErrorNote error={error} />
        {comparison &&
          (comparison.after.kind === 'text' ? (
            <ComparisonView comparison={comparison} path={name} />
          ) : (
            <p className="first-letter:uppercase">{sideName(comparison.after)}</p>
          ))}
      </Scroller>
      {isChoosingPlace && (
        <RestoreToDialog
          suggestion={`${project ?? '~'}/${name}`}
          restore={(destination) => call('backups.restoreOlder', { id, destination })}
          onClose={() => setChoosingPlace(false)}
        />
      )}
    </>
  );
}

export function OlderTab({ project, query }: BrowseProps): ReactElement {
  const text = useText(backupsText);
  const [id, setId] = useState<string>();
  const { limit, loadMore } = usePaging();
  const { data, error } = useQuery('backups.older', { query, limit });
  return (
    <Browser
      label={text.tabs.older}
      {...{ items: data, error, query }}
      selected={data?.find((backup) => backup.id === id) ?? data?.[0]}
      keyOf={(backup) => backup.id}
      onSelect={(backup) => setId(backup.id)}
      onEndReached={() => data?.length === limit && loadMore()}
      detail={(backup) => <Detail key={backup.id} backup={backup} project={project} />}
    >
      {(backup) => (
        <>
          <Path path={backup.name} />
          <div className="truncate text-muted text-xs">
            <Time at={backup.savedAt} /> · {formatBytes(backup.size)}
          </div>
        </>
      )}
    </Browser>
  );
}
