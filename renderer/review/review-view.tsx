import { FileDiff, SearchX } from 'lucide-react';
import { type ReactElement, useEffect, useMemo, useRef } from 'react';
import { type Review, type ReviewFile, type ReviewScope, totalsOf } from '../../src/features/backups/review/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { nameOf } from '../backups/restoring';
import { UndoButton } from '../backups/undo-dialog';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Select } from '../components/fields';
import { Panes, ViewFrame } from '../components/layout';
import { EmptyState, ErrorNote, Progress } from '../components/status';
import { commonText } from '../components/texts';
import { attempt } from '../components/toast';
import { ReplyBar } from '../inbox/reply-box';
import { useSessions } from '../inbox/use-board';
import { useText } from '../shell/appearance';
import { setParams, useParam, usePlace } from '../shell/navigation';
import { FileList } from './file-list';
import { LineCountMarks } from './file-marks';
import { FilePane } from './file-pane';
import { reviewText } from './texts';
import { useKeys } from './use-keys';

const KEYS = {
  file: 'J K',
  hunk: 'N P',
  seen: 'V',
  revert: 'R',
  revertFile: '⇧R',
  layout: 'U',
  secrets: 'S',
  calls: 'C',
  filter: '/',
};

function Footer({ files }: { files: ReviewFile[] }): ReactElement {
  const text = useText(reviewText);
  return (
    <footer className="flex shrink-0 flex-wrap items-center gap-x-3 whitespace-nowrap border-t px-4 py-1 text-muted text-xs">
      <span role="status" className="flex-1">
        {text.seenOf(files.filter(({ isSeen }) => isSeen).length, files.length)}
      </span>
      {Object.entries(KEYS).map(([action, keys]) => (
        <span key={action} className="max-[800px]:last:hidden">
          <kbd className="rounded bg-hover px-1 font-sans">{keys}</kbd> {text.keys[action as keyof typeof KEYS]}
        </span>
      ))}
    </footer>
  );
}

function Files({
  scope,
  review: { files: all, project, turns },
}: {
  scope: ReviewScope;
  review: Review;
}): ReactElement {
  const text = useText(reviewText);
  const wanted = usePlace((place) => place.params.file);
  const [query, setQuery] = useParam('q');
  const files = useMemo(() => {
    const fits = (path = ''): boolean => path.replace(project, '').toLowerCase().includes(query.trim().toLowerCase());
    return all.filter(({ path, oldPath }) => fits(path) || fits(oldPath));
  }, [all, project, query]);
  // The selection stays with its file while a live session adds others. When the file leaves, the next takes its place.
  const last = useRef<{ path?: string; place: number }>({
    place: Math.max(
      0,
      files.findIndex(({ isSeen }) => !isSeen),
    ),
  });
  const withPath = (path?: string): ReviewFile | undefined => files.find((file) => file.path === path);
  const selected = withPath(wanted) ?? withPath(last.current.path) ?? files[last.current.place] ?? files.at(-1);
  if (selected) last.current = { path: selected.path, place: files.indexOf(selected) };
  const select = (file: ReviewFile): void => setParams({ file: file.path });
  useEffect(() => {
    // Unless the person is stepping through the prompts.
    if (!document.activeElement?.closest('main header'))
      document.querySelector<HTMLElement>('main [role=listbox]')?.focus();
  }, []);

  const mark = (chosen: ReviewFile[], isSeen: boolean): unknown =>
    attempt(call('backups.markSeen', { scope, files: chosen.map(({ path, version }) => ({ path, version })), isSeen }));
  useKeys({
    v() {
      if (!selected) return;
      mark([selected], !selected.isSeen);
      const next = files.slice(files.indexOf(selected) + 1).find(({ isSeen }) => !isSeen);
      if (next && !selected.isSeen) select(next);
    },
  });
  return (
    <>
      <Panes list={<FileList {...{ files, project, selected, query }} onQuery={setQuery} onSelect={select} />}>
        {selected ? (
          <FilePane
            key={selected.path}
            {...{ scope, project, turns }}
            file={selected}
            onMark={(isSeen) => mark([selected], isSeen)}
            onMarkAll={(isSeen) => mark(files, isSeen)}
          />
        ) : (
          <EmptyState icon={SearchX} title={text.noMatch} />
        )}
      </Panes>
      <Footer files={all} />
    </>
  );
}

function Toolbar({
  scope: { promptId },
  review,
  name,
}: {
  scope: ReviewScope;
  review: Review;
  name?: string;
}): ReactElement {
  const text = useText(reviewText);
  const { project, turns, files, undoScope } = review;
  const totals = totalsOf(files);
  const uncertain = files.length - totals.files;
  const prompts = turns.map((turn) => ({
    value: turn.promptId,
    label: revealHidden(oneLine(turn.prompt, 80)) || text.noPrompt,
  }));
  if (promptId && !prompts.some(({ value }) => value === promptId))
    prompts.unshift({ value: promptId, label: text.emptyTitle });
  return (
    <>
      <span className="max-w-40 truncate text-muted">{name ? revealHidden(name) : nameOf(project)}</span>
      <Select
        aria-label={text.scope}
        className="min-w-0 max-w-80 flex-1 basis-32"
        value={promptId ?? ''}
        options={[{ value: '', label: text.wholeSession }, ...prompts.filter(({ value }) => value !== '')]}
        onChange={(prompt) => setParams({ prompt: prompt || undefined })}
      />
      <div className="ml-auto flex items-center gap-2 whitespace-nowrap text-muted text-xs">
        {text.files(totals.files)}
        <LineCountMarks lines={files.some(({ lines }) => lines === 'pending') ? 'pending' : totals} />
        {uncertain > 0 && <span>· {text.uncertainFiles(uncertain)}</span>}
      </div>
      {files.length > 0 && <UndoButton label={promptId ? text.undoPrompt : text.undoSession} scope={undoScope} />}
    </>
  );
}

function SessionReview({ scope }: { scope: ReviewScope }): ReactElement {
  const text = useText(reviewText);
  const common = useText(commonText);
  const session = useSessions([scope.sessionId])(scope.sessionId);
  const { data, error, isLoading } = useQuery('backups.review', { scope });
  return (
    <ViewFrame title={text.title} toolbar={data && <Toolbar scope={scope} review={data} name={session?.name} />}>
      <ErrorNote error={error} className="m-4" />
      {isLoading && <Progress label={common.loading} />}
      {!isLoading && data && data.files.length > 0 && <Files key={scope.promptId} scope={scope} review={data} />}
      {!isLoading && data?.files.length === 0 && (
        <EmptyState icon={FileDiff} title={text.emptyTitle}>
          {text.emptyHint}
        </EmptyState>
      )}
      <ReplyBar session={session} />
    </ViewFrame>
  );
}

export default function ReviewView(): ReactElement {
  const text = useText(reviewText);
  const sessionId = usePlace((place) => place.params.session);
  const promptId = usePlace((place) => place.params.prompt);
  if (sessionId) return <SessionReview key={sessionId} scope={{ sessionId, promptId }} />;
  return (
    <ViewFrame title={text.title}>
      <EmptyState icon={FileDiff} title={text.emptyTitle}>
        {text.noSessionHint}
      </EmptyState>
    </ViewFrame>
  );
}
