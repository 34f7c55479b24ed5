import { ChevronDown, ChevronRight, Ellipsis, FolderOutput, History, Pin, PinOff } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import type { Change } from '../../src/features/backups/types';
import { DOUBTS } from '../../src/features/backups/wording';
import { call } from '../bridge/call';
import { refreshQueries, useQuery } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { Menu } from '../components/menu';
import { Segmented } from '../components/segmented';
import { Badge, ErrorNote, type Tone } from '../components/status';
import { attempt } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { ComparisonView } from './comparison-view';
import { RestoreToDialog } from './path-dialogs';
import { nameOf, reportRestore } from './restoring';
import { backupsText } from './texts';

const REFRESH_MS = 1500;
const TONES: Record<Change['action'], Tone> = { created: 'success', modified: 'accent', deleted: 'danger' };

function ChangeDiff({ change: { id, path, doubt } }: { change: Change }): ReactElement {
  const text = useText(backupsText);
  const language = useLanguage();
  const [against, setAgainst] = useState<'next' | 'current'>('next');
  const { data, error } = useQuery('backups.compare', { id, against });
  // Nothing announces an edit by hand.
  useEffect(() => {
    if (against !== 'current') return;
    const timer = setInterval(() => document.hidden || refreshQueries('backups.compare'), REFRESH_MS);
    return () => clearInterval(timer);
  }, [against]);
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
        <span aria-hidden>{text.compareWith}</span>
        <Segmented
          label={text.compareWith}
          value={against}
          options={(['next', 'current'] as const).map((value) => ({ value, label: text.against[value] }))}
          onChange={setAgainst}
        />
        {doubt && <span>{text.uncertainBecause(DOUBTS[doubt][language])}</span>}
      </div>
      <ErrorNote error={error} />
      {data && <ComparisonView comparison={data} path={path} />}
    </>
  );
}

interface ChangeRowProps {
  change: Change;
  startsOpen: boolean;
  /** What the row is called. */
  children: ReactNode;
  /** Shown above the diff. */
  cause?: ReactNode;
}

export function ChangeRow({ change, startsOpen, children, cause }: ChangeRowProps): ReactElement {
  const text = useText(backupsText);
  const [isOpen, setOpen] = useState(startsOpen);
  const [isChoosingPlace, setChoosingPlace] = useState(false);
  const { id, path, action, isPinned, isRestorable } = change;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const isNew = action === 'created';
  return (
    <div>
      <div className="flex flex-wrap items-center justify-end gap-x-1.5 py-1 pr-1 pl-2">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex h-7 min-w-0 flex-1 basis-48 items-center gap-1.5 text-left"
          onClick={() => setOpen(!isOpen)}
        >
          <Chevron className="text-muted" />
          <Badge tone={TONES[action]}>{text.actions[action]}</Badge>
          {children}
        </button>
        {isPinned && <Pin role="img" aria-label={text.pinned} className="text-muted" />}
        {change.doubt && <Badge tone="warning">{text.uncertain}</Badge>}
        {change.isUndone && <Badge>{text.undone}</Badge>}
        {isRestorable ? (
          <Button
            aria-label={(isNew ? text.removeLabel : text.restoreLabel)(nameOf(path))}
            onClick={() => reportRestore(call('backups.restore', { id }))}
          >
            {isNew ? text.remove : text.restore}
          </Button>
        ) : (
          <Badge tone="danger">{text.notSaved}</Badge>
        )}
        <Menu
          items={[
            isRestorable &&
              !isNew && { label: text.restoreTo, icon: FolderOutput, onSelect: () => setChoosingPlace(true) },
            {
              label: isPinned ? text.unpin : text.pin,
              icon: isPinned ? PinOff : Pin,
              onSelect: () => attempt(call('backups.pin', { ids: [id], isPinned: !isPinned })),
            },
            { label: text.allVersions, icon: History, onSelect: () => navigate({ view: 'backups', params: { path } }) },
          ]}
        >
          <IconButton icon={Ellipsis} label={text.moreFor(nameOf(path))} />
        </Menu>
      </div>
      {isOpen && (
        <div className="flex flex-col gap-2 px-2 pb-2">
          {cause}
          <ChangeDiff change={change} />
        </div>
      )}
      {isChoosingPlace && (
        <RestoreToDialog
          suggestion={path.replace(/(?<=[^\\/])(\.[^.\\/]+)?$/, '.restored$1')}
          restore={(destination) => call('backups.restore', { id, destination })}
          onClose={() => setChoosingPlace(false)}
        />
      )}
    </div>
  );
}
