import { History, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Localized } from '../../src/lib/text/localized';
import { Panes } from '../components/layout';
import { EmptyState, ErrorNote } from '../components/status';
import { VirtualList } from '../components/virtual-list';
import { useText } from '../shell/appearance';
import { backupsText } from './texts';

const ROWS_AT_FIRST = 60;

export interface BrowseProps {
  project: string | undefined;
  query: string;
}

export function usePaging(): { limit: number; loadMore(): void } {
  const [limit, setLimit] = useState(ROWS_AT_FIRST);
  return { limit, loadMore: () => setLimit(limit * 3) };
}

interface BrowserProps<Item> {
  label: string;
  /** Undefined while they load. */
  items: Item[] | undefined;
  selected: Item | undefined;
  error: Localized | undefined;
  query: string;
  keyOf(item: Item): string;
  onSelect(item: Item): void;
  onEndReached(): void;
  detail(item: Item): ReactNode;
  children(item: Item): ReactNode;
}

/** A list of backups beside the selected one, or the reason why there is none. */
export function Browser<Item>({ items, selected, error, query, detail, ...list }: BrowserProps<Item>): ReactElement {
  const text = useText(backupsText);
  if (error || !items)
    return (
      <div className="p-4">
        <ErrorNote error={error} />
      </div>
    );
  if (!selected) {
    return (
      <EmptyState icon={query ? SearchX : History} title={query ? text.noMatch : text.emptyTitle}>
        {query ? text.noMatchBody : text.emptyBody}
      </EmptyState>
    );
  }
  // The newest is shown until one is chosen. Using its pane selects it, so that a new backup does not replace it.
  const hold = (): void => list.onSelect(selected);
  return (
    <Panes list={<VirtualList items={items} rowHeight={48} selectedKey={list.keyOf(selected)} {...list} />}>
      <div className="flex min-h-0 flex-1 flex-col" onFocusCapture={hold} onPointerDownCapture={hold}>
        {detail(selected)}
      </div>
    </Panes>
  );
}
