import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';
import { classes } from './classes';

const PAGE_ROWS = 10;

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf(item: Item): string | number;
  rowHeight: number;
  selectedKey: string | number | undefined;
  onSelect(item: Item): void;
  /** Called when the last rows come into view, to load more. */
  onEndReached?(): void;
  /** A row holds no controls of its own: those belong in the detail pane. */
  children(item: Item): ReactNode;
}

/** A list box of any length with one selection, moved by the arrow, page, Home and End keys. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactElement {
  const { label, items, keyOf, rowHeight, selectedKey, onSelect, onEndReached, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const rows = virtualizer.getVirtualItems();
  const selected = items.findIndex((item) => keyOf(item) === selectedKey);
  const isAtEnd = rows.at(-1)?.index === items.length - 1;
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each length, not for each new callback
  useEffect(() => void (isAtEnd && onEndReached?.()), [isAtEnd, items.length]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: when the selection changes, not when new rows shift it
  useEffect(() => void (selected >= 0 && virtualizer.scrollToIndex(selected)), [selectedKey, selected >= 0]);

  const move = (event: KeyboardEvent): void => {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: items.length,
      Home: -items.length,
    };
    const step = steps[event.key];
    const index = Math.max(0, Math.min(items.length - 1, selected + (step ?? 0)));
    const item = items[index];
    if (step === undefined || item === undefined) return;
    event.preventDefault();
    onSelect(item);
  };

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label={label}
      aria-activedescendant={rows.some((row) => row.index === selected) ? `${id}${selected}` : undefined}
      tabIndex={0}
      onKeyDown={move}
      className={classes('group min-h-0 flex-1 overflow-y-auto -outline-offset-2', selected >= 0 && 'outline-none')}
    >
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list box has the focus and the keys
            <div
              key={keyOf(item)}
              id={`${id}${index}`}
              role="option"
              aria-selected={index === selected}
              onClick={() => onSelect(item)}
              style={{ top: start, height: rowHeight }}
              className={classes(
                'absolute inset-x-0 flex cursor-default flex-col justify-center overflow-hidden border-b px-4',
                index === selected
                  ? 'bg-accent-soft outline-accent -outline-offset-2 group-focus-visible:outline-2'
                  : 'hover:bg-panel',
              )}
            >
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
