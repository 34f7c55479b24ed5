import { CheckCheck, ChevronDown, ChevronRight, Ellipsis, Eraser, Eye, EyeOff, History, Undo2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { FileReview, ReviewFile, ReviewScope } from '../../src/features/backups/review/types';
import type { Turn } from '../../src/features/backups/types';
import { DOUBTS } from '../../src/features/backups/wording';
import type { Hunk } from '../../src/lib/text/line-edits';
import { permissionsOf, textIn, useSideName } from '../backups/comparison-view';
import { reportRestore } from '../backups/restoring';
import { backupsText } from '../backups/texts';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { Checkbox } from '../components/fields';
import { Menu } from '../components/menu';
import { Path } from '../components/path';
import { Segmented } from '../components/segmented';
import { Callout, ErrorNote } from '../components/status';
import { commonText } from '../components/texts';
import { useLanguage, useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import type { Layout } from './diff-rows';
import { FileCalls } from './file-calls';
import { ActionMark, LineCountMarks } from './file-marks';
import { ImageDiff } from './image-diff';
import { RevertDialog } from './revert-dialog';
import { TextDiff } from './text-diff';
import { reviewText } from './texts';
import { useKeys } from './use-keys';

const LAYOUT_KEY = 'review.layout';
const useLayout = create<Layout>(() => (localStorage.getItem(LAYOUT_KEY) === 'split' ? 'split' : 'unified'));

function setLayout(layout: Layout): void {
  useLayout.setState(layout, true);
  localStorage.setItem(LAYOUT_KEY, layout);
}

function Note({ children }: { children: ReactNode }): ReactElement {
  return <div className="flex shrink-0 items-center gap-1.5 border-b px-4 py-1.5 text-muted text-xs">{children}</div>;
}

function Contents({
  file,
  scope,
  showsSecrets,
}: {
  file: FileReview;
  scope: ReviewScope;
  showsSecrets: boolean;
}): ReactElement {
  const text = useText(reviewText);
  const backups = useText(backupsText);
  const nameOf = useSideName();
  const layout = useLayout();
  const { path, version, before, after, images, secrets } = file;
  const [old, next] = [textIn(before), textIn(after)];
  const [from, to] = [permissionsOf(before), permissionsOf(after)];
  const hasDiff = old !== undefined && next !== undefined && old !== next;
  const hasImages = Boolean(images.before ?? images.after);
  const isEdit = before.kind === 'text' && after.kind === 'text';
  const revert = ({ oldStart, oldEnd }: Hunk): unknown =>
    reportRestore(call('backups.revertHunk', { scope, path, version, hunk: { oldStart, oldEnd } }));
  return (
    <>
      {from && to && from !== to && <Note>{backups.permissions(from, to)}</Note>}
      {hasImages && <ImageDiff file={file} />}
      {hasDiff && (
        <TextDiff
          before={old}
          after={next}
          path={path}
          // A new or deleted file has nothing to put beside it.
          layout={isEdit ? layout : 'unified'}
          {...{ secrets, showsSecrets }}
          onRevert={isEdit ? revert : undefined}
        />
      )}
      {!hasDiff && !hasImages && (
        <div className="m-auto break-words p-6 text-center text-muted">
          {isEdit ? text.sameContents : backups.fromTo(nameOf(before), nameOf(after))}
        </div>
      )}
    </>
  );
}

interface FilePaneProps {
  scope: ReviewScope;
  project: string;
  turns: Turn[];
  file: ReviewFile;
  onMark(isSeen: boolean): void;
  onMarkAll(isSeen: boolean): void;
}

/** Give it the file's path as its key: secrets that were shown in one file are hidden again in the next. */
export function FilePane({ scope, project, turns, file, onMark, onMarkAll }: FilePaneProps): ReactElement {
  const text = useText(reviewText);
  const common = useText(commonText);
  const language = useLanguage();
  const layout = useLayout();
  const { path, oldPath, doubt } = file;
  const { data, error } = useQuery('backups.reviewFile', { scope, path });
  const [showsSecrets, setShowsSecrets] = useState(false);
  const [showsCalls, setShowsCalls] = useState(false);
  const [isReverting, setReverting] = useState(false);
  useKeys({
    u: () => setLayout(layout === 'split' ? 'unified' : 'split'),
    s: () => setShowsSecrets(!showsSecrets),
    c: () => setShowsCalls(!showsCalls),
    R: () => setReverting(true),
  });
  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center justify-end gap-x-2 border-b py-2 pr-2 pl-4">
        <h2 className="flex h-7 min-w-0 flex-1 basis-44 items-center gap-2">
          <ActionMark action={file.action} />
          <Path path={path} root={project} className="font-semibold" />
          <LineCountMarks lines={file.lines} />
        </h2>
        <div className="flex items-center gap-2">
          <Button
            variant="ghost"
            icon={showsCalls ? ChevronDown : ChevronRight}
            aria-expanded={showsCalls}
            aria-keyshortcuts="C"
            onClick={() => setShowsCalls(!showsCalls)}
          >
            {text.calls(file.calls)}
          </Button>
          <Segmented
            label={text.layout}
            value={layout}
            options={(['unified', 'split'] as const).map((value) => ({ value, label: text.layouts[value] }))}
            onChange={setLayout}
          />
          <IconButton
            icon={showsSecrets ? EyeOff : Eye}
            label={showsSecrets ? common.hideSecrets : common.showSecrets}
            aria-keyshortcuts="S"
            onClick={() => setShowsSecrets(!showsSecrets)}
          />
          <Checkbox checked={file.isSeen} aria-keyshortcuts="V" onChange={onMark}>
            {text.seen}
          </Checkbox>
          <Menu
            items={[
              {
                label: text.allVersions,
                icon: History,
                onSelect: () => navigate({ view: 'backups', params: { path } }),
              },
              { label: text.markAll, icon: CheckCheck, onSelect: () => onMarkAll(true) },
              { label: text.unmarkAll, icon: Eraser, onSelect: () => onMarkAll(false) },
              { label: text.revertFile, icon: Undo2, danger: true, onSelect: () => setReverting(true) },
            ]}
          >
            <IconButton icon={Ellipsis} label={text.more} />
          </Menu>
        </div>
      </div>
      {showsCalls && data && <FileCalls calls={data.calls} turns={turns} sessionId={scope.sessionId} />}
      {oldPath && (
        <Note>
          <span className="shrink-0">{text.renamedFrom}</span>
          <Path path={oldPath} root={project} />
        </Note>
      )}
      {data?.hasChangedSince && <Note>{text.changedSince}</Note>}
      {doubt && (
        <Callout tone="warning" className="m-2">
          {text.uncertainBecause(DOUBTS[doubt][language])}
        </Callout>
      )}
      <ErrorNote error={error} className="m-2" />
      {data && <Contents file={data} scope={scope} showsSecrets={showsSecrets} />}
      {isReverting && <RevertDialog {...{ scope, path, project }} onClose={() => setReverting(false)} />}
    </>
  );
}
