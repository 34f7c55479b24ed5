import { Plus } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { onPush } from '../bridge/call';
import { refreshQueries, useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { ViewFrame } from '../components/layout';
import { ProjectPicker } from '../components/project-picker';
import { Segmented } from '../components/segmented';
import { ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { setParams, useParam } from '../shell/navigation';
import { InterruptionsTab } from './interruptions-tab';
import { RuleDialog, type RuleDraft } from './rule-dialogs';
import { RulesTab } from './rules-tab';
import { permissionsText } from './texts';

const TABS = ['requests', 'rules'] as const;

/** Claude Code and the person write the same files. The hook editor watches most, and a return to the window covers the rest. */
function useOutsideChanges(): void {
  useEffect(() => {
    const refresh = (): void => refreshQueries('permissions.');
    const stop = onPush((push) => push.type === 'changed' && push.topic === 'hooks' && refresh());
    addEventListener('focus', refresh);
    return () => {
      stop();
      removeEventListener('focus', refresh);
    };
  }, []);
}

export default function PermissionsView(): ReactElement {
  const text = useText(permissionsText);
  const [root, setRoot] = useParam('project');
  const tab = useParam('tab')[0] === 'rules' ? 'rules' : 'requests';
  const project = root || undefined;
  const { data: listing, error } = useQuery('permissions.rules', { project });
  const [draft, setDraft] = useState<RuleDraft>();
  useOutsideChanges();
  const files = listing?.files ?? [];
  const usualFile = files.find(({ scope }) => scope === (project ? 'local' : 'user'));
  const toolbar = (
    <>
      <Segmented
        label={text.section}
        value={tab}
        onChange={(next) => setParams({ tab: next })}
        options={TABS.map((value) => ({ value, label: text.tabs[value] }))}
      />
      <ProjectPicker value={root} onChange={setRoot} />
      <div className="flex-1" />
      {tab === 'rules' && usualFile && (
        <Button variant="primary" icon={Plus} onClick={() => setDraft({ text: '', file: usualFile.path })}>
          {text.newRule}
        </Button>
      )}
    </>
  );
  return (
    <ViewFrame title={text.title} toolbar={toolbar}>
      <ErrorNote error={error} className="m-4" />
      {tab === 'requests' && <InterruptionsTab project={project} files={files} onDraft={setDraft} />}
      {tab === 'rules' && listing && <RulesTab listing={listing} onDraft={setDraft} />}
      {draft && <RuleDialog draft={draft} files={files} onClose={() => setDraft(undefined)} />}
    </ViewFrame>
  );
}
