import { type ReactElement, useDeferredValue } from 'react';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { SearchInput } from '../components/fields';
import { ViewFrame } from '../components/layout';
import { ProjectPicker } from '../components/project-picker';
import { Segmented } from '../components/segmented';
import { Callout, Progress } from '../components/status';
import { useText } from '../shell/appearance';
import { navigate, setParams, useParam, usePlace } from '../shell/navigation';
import { FilesTab } from './files-tab';
import { OlderTab } from './older-tab';
import { nameOf, reportRestore } from './restoring';
import { SessionsTab } from './sessions-tab';
import { StorageTab } from './storage-tab';
import { backupsText } from './texts';

const TABS = { sessions: SessionsTab, files: FilesTab, older: OlderTab, storage: StorageTab };
const TAB_NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

function Unfinished(): ReactElement {
  const text = useText(backupsText);
  const restores = useQuery('backups.interrupted').data ?? [];
  const snapshots = useQuery('backups.snapshotsUnderWay').data ?? [];
  return (
    <>
      {restores.map(({ callId, files }) => (
        <Callout
          key={callId}
          tone="warning"
          className="m-2"
          actions={
            <>
              <Button
                onClick={() =>
                  reportRestore(call('backups.recover', { callId, direction: 'roll-back' }), text.rolledBack)
                }
              >
                {text.rollBack}
              </Button>
              <Button
                variant="primary"
                onClick={() => reportRestore(call('backups.recover', { callId, direction: 'finish' }))}
              >
                {text.finish}
              </Button>
            </>
          }
        >
          {text.interrupted(files)}
        </Callout>
      ))}
      {snapshots.map(({ root, progress }) => (
        <div key={root} className="grid grid-cols-[auto_1fr] items-center gap-3 border-b px-4 py-2 text-muted text-xs">
          {text.snapshotOf(nameOf(root))}
          <Progress label={text.snapshotOf(nameOf(root))} fraction={progress ?? undefined} />
        </div>
      ))}
    </>
  );
}

export default function BackupsView(): ReactElement {
  const text = useText(backupsText);
  const { params } = usePlace();
  const [typed, setTyped] = useParam('q');
  const query = useDeferredValue(typed.trim());
  const hasOlder = Boolean(useQuery('backups.older', { query: '', limit: 1 }).data?.length);
  const tab = TAB_NAMES.find((name) => name === params.tab) ?? (params.path ? 'files' : 'sessions');
  const Tab = TABS[tab];
  const toolbar = (
    <>
      <Segmented
        label={text.browse}
        value={tab}
        options={TAB_NAMES.filter((name) => name !== 'older' || hasOlder).map((value) => ({
          value,
          label: text.tabs[value],
        }))}
        onChange={(next) => setParams({ tab: next })}
      />
      <ProjectPicker
        value={params.project ?? ''}
        onChange={(project) => navigate({ view: 'backups', params: project ? { tab, project } : { tab } })}
      />
      {tab !== 'storage' && (
        <SearchInput
          label={text.search}
          className="ml-auto max-w-72 flex-1 basis-32"
          value={typed}
          onChange={setTyped}
        />
      )}
    </>
  );
  return (
    <ViewFrame title={text.title} toolbar={toolbar}>
      <Unfinished />
      <Tab project={params.project || undefined} query={query} />
    </ViewFrame>
  );
}
