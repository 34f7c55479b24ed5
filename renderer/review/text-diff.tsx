import { useVirtualizer } from '@tanstack/react-virtual';
import { Undo2, UnfoldVertical } from 'lucide-react';
import { type CSSProperties, type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { type DiffLine, diffTexts } from '../../src/lib/text/line-diff';
import { type Hunk, headingOf } from '../../src/lib/text/line-edits';
import { classes } from '../components/classes';
import { useSecretHider } from '../components/use-secret-hider';
import { useText } from '../shell/appearance';
import { Line } from './diff-line';
import { type Layout, type Row, rowsOf } from './diff-rows';
import { reviewText } from './texts';
import { useKeys } from './use-keys';
import { useLineColours } from './use-line-colours';

const LINE_HEIGHT = 18;
const HEADING_HEIGHT = 28;
const SMALL_BUTTON =
  'inline-flex h-6 shrink-0 items-center gap-1 rounded px-1.5 font-sans hover:bg-hover hover:text-ink';

const asItIs = (line: DiffLine): DiffLine => line;

interface TextDiffProps {
  before: string;
  after: string;
  path: string;
  layout: Layout;
  secrets: string[] | undefined;
  showsSecrets: boolean;
  /** Undefined where the file can only be reverted whole. */
  onRevert?(hunk: Hunk): void;
}

/** A diff of any length. `n` and `p` choose a hunk, and `r` reverts the chosen one. */
export function TextDiff({
  before,
  after,
  path,
  layout,
  secrets,
  showsSecrets,
  onRevert,
}: TextDiffProps): ReactElement {
  const text = useText(reviewText);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  // The hunk itself, so that no other takes its place under `r` when the diff changes.
  const [chosen, setChosen] = useState<Hunk>();
  const diff = useMemo(() => diffTexts(before, after), [before, after]);
  const rows = useMemo(() => rowsOf(diff, layout, opened), [diff, layout, opened]);
  const hide = useSecretHider(before, after, secrets);
  const colours = useLineColours(before, after, path);
  const shown = showsSecrets ? asItIs : hide;

  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index]?.kind === 'heading' ? HEADING_HEIGHT : LINE_HEIGHT),
    overscan: 10,
  });
  const open = (from: number): void => setOpened(new Set([...opened, from]));
  const placeOf = (hunk: Hunk | undefined): number =>
    rows.findIndex((row) => hunk && row.kind === 'heading' && row.hunk === hunk);
  // biome-ignore lint/correctness/useExhaustiveDependencies: for a new choice or layout, not for lines that were opened
  useEffect(() => {
    if (placeOf(chosen) >= 0) virtualizer.scrollToIndex(placeOf(chosen), { align: 'start' });
  }, [chosen, layout]);
  const step = (by: 1 | -1): void => {
    const { hunks } = diff;
    const from = chosen && hunks.includes(chosen) ? hunks.indexOf(chosen) : undefined;
    const next = from === undefined ? hunks.findIndex(({ oldEnd }) => oldEnd >= (chosen?.oldStart ?? 0)) : from + by;
    setChosen(hunks[next] ?? (from === undefined ? hunks.at(-1) : chosen));
    scroller.current?.focus();
  };
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    r: () => (chosen && diff.hunks.includes(chosen) ? onRevert?.(chosen) : step(1)),
    e: () => setOpened(new Set(opened.size > 0 ? [] : [0, ...diff.hunks.map(({ oldEnd }) => oldEnd)])),
  });

  const draw = (row: Row): ReactElement => {
    if (row.kind === 'line') return <Line cell={row.cell} numbers="both" {...{ path, shown, colours }} />;
    if (row.kind === 'pair')
      return (
        <>
          <Line cell={row.left} numbers="old" {...{ path, shown, colours }} />
          <Line cell={row.right} numbers="new" {...{ path, shown, colours }} />
        </>
      );
    const { hunk, from, hidden } = row;
    const isChosen = hunk !== undefined && hunk === chosen;
    return (
      <div
        aria-current={isChosen || undefined}
        style={{ height: HEADING_HEIGHT }}
        className={classes(
          'flex min-w-0 flex-1 items-center gap-1 border-l-2 px-1',
          isChosen ? 'border-l-accent bg-accent-soft text-accent' : 'border-l-transparent bg-panel text-muted',
        )}
      >
        {hidden > 0 && (
          <button
            type="button"
            title={`${text.showLines(hidden)} (E)`}
            aria-label={text.showLines(hidden)}
            className={SMALL_BUTTON}
            onClick={() => open(from)}
          >
            <UnfoldVertical />
            {hidden.toLocaleString()}
          </button>
        )}
        <span className="min-w-0 flex-1 select-none truncate px-1.5">{hunk && headingOf(hunk)}</span>
        {hunk && onRevert && (
          <button
            type="button"
            aria-label={text.revertHunkAt(hunk.newStart + 1)}
            className={SMALL_BUTTON}
            // The second click of a double click would meet the next hunk, which has moved up.
            onClick={({ detail: clicks }) => clicks < 2 && onRevert(hunk)}
          >
            <Undo2 />
            {text.revertHunk}
          </button>
        )}
      </div>
    );
  };

  const items = virtualizer.getVirtualItems();
  const digits = String(diff.oldLength + (diff.hunks.at(-1)?.newEnd ?? 0)).length;
  return (
    <section
      ref={scroller}
      aria-label={text.diff}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
      tabIndex={0}
      style={{ '--number-width': `${digits + 1.5}ch` } as CSSProperties}
      className="min-h-0 flex-1 overflow-y-auto font-mono text-xs -outline-offset-2 [contain:strict] [overflow-anchor:none]"
    >
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => (
          <div key={index} ref={virtualizer.measureElement} data-index={index} className="flex">
            {draw(rows[index] as Row)}
          </div>
        ))}
      </div>
    </section>
  );
}
