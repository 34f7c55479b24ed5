import { Check } from 'lucide-react';
import { memo, type ReactElement, useRef } from 'react';
import type { ReviewFile } from '../../src/features/backups/review/types';
import { classes } from '../components/classes';
import { SearchInput } from '../components/fields';
import { useShortPath } from '../components/path';
import { Badge } from '../components/status';
import { VirtualList } from '../components/virtual-list';
import { useText } from '../shell/appearance';
import { ActionMark, LineCountMarks } from './file-marks';
import { reviewText } from './texts';
import { useKeys } from './use-keys';

const ROW_HEIGHT = 30;

const FileRow = memo(({ file, shortPath }: { file: ReviewFile; shortPath: string }): ReactElement => {
  const text = useText(reviewText);
  const cut = shortPath.search(/[^\\/]*$/);
  return (
    <div title={shortPath} className="flex items-center gap-2">
      <ActionMark action={file.action} />
      <span className="min-w-0 flex-1 truncate">
        <bdi className={classes(file.isSeen ? 'text-muted' : 'font-medium')}>{shortPath.slice(cut)}</bdi>{' '}
        <bdi className="ml-1 text-muted text-xs">{shortPath.slice(0, Math.max(0, cut - 1))}</bdi>
      </span>
      {file.doubt ? <Badge tone="warning">{text.uncertain}</Badge> : <LineCountMarks lines={file.lines} />}
      <span className="-mr-2 w-4 shrink-0">
        {file.isSeen && <Check role="img" aria-label={text.seen} className="text-accent" />}
      </span>
    </div>
  );
});

interface FileListProps {
  files: ReviewFile[];
  project: string;
  selected: ReviewFile | undefined;
  query: string;
  onQuery(query: string): void;
  onSelect(file: ReviewFile): void;
}

export function FileList({ files, project, selected, query, onQuery, onSelect }: FileListProps): ReactElement {
  const text = useText(reviewText);
  const shortPath = useShortPath();
  const frame = useRef<HTMLDivElement>(null);
  const focus = (selector: string): void => frame.current?.querySelector<HTMLElement>(selector)?.focus();
  const step = (by: number): void => {
    const next = selected && files[files.indexOf(selected) + by];
    if (next) onSelect(next);
    focus('[role=listbox]');
  };
  useKeys({ j: () => step(1), k: () => step(-1), '/': () => focus('input') });
  return (
    <div ref={frame} className="flex min-h-0 flex-1 flex-col">
      <div className="border-b p-2">
        <SearchInput
          label={text.filter}
          value={query}
          onChange={onQuery}
          onKeyDown={({ key, nativeEvent }) =>
            (key === 'Enter' || key === 'ArrowDown') && !nativeEvent.isComposing && focus('[role=listbox]')
          }
        />
      </div>
      {files.length > 0 && (
        <VirtualList
          label={text.fileList}
          items={files}
          keyOf={(file) => file.path}
          rowHeight={ROW_HEIGHT}
          selectedKey={selected?.path}
          onSelect={onSelect}
        >
          {(file) => <FileRow file={file} shortPath={shortPath(file.path, project)} />}
        </VirtualList>
      )}
    </div>
  );
}
