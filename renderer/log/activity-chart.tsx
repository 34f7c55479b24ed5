import { type ReactElement, useMemo, useState } from 'react';
import { type ActivityBar, type LogFilter, sumOf } from '../../src/features/log/types';
import { LOCALES, useLanguage } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { logText } from './texts';
import { useActivity } from './use-activity';

const DAY_BAR_MS = 23 * 3_600_000;

/** A count above zero is always in sight. */
const heightOf = (count: number, most: number): string => (count === 0 ? '0' : `max(2px, ${(100 * count) / most}%)`);

export function ActivityChart({ filter }: { filter: LogFilter }): ReactElement {
  const language = useLanguage();
  const text = logText[language];
  const counted = useActivity(filter);
  const bars = counted ?? [];
  const [pointedAt, setPointedAt] = useState<number>();
  const [first, last] = [bars[0], bars.at(-1)];
  const hasClock = first !== undefined && first.before - first.from < DAY_BAR_MS;
  const format = useMemo(
    () =>
      new Intl.DateTimeFormat(LOCALES[language], { dateStyle: 'medium', timeStyle: hasClock ? 'short' : undefined }),
    [language, hasClock],
  );
  const pointed = bars.find((bar) => bar.from === pointedAt);
  const [from, before] = [(pointed ?? first)?.from, (pointed ?? last)?.before];
  const { total, failed } = pointed ?? sumOf(bars);
  const most = Math.max(...bars.map((bar) => bar.total));
  const narrowTo = (bar: ActivityBar): void =>
    setParams({ period: 'custom', from: String(bar.from), before: String(bar.before) });

  return (
    <figure aria-label={text.chart} className="flex shrink-0 flex-col gap-1 border-b px-4 py-2">
      <figcaption className="flex gap-2 text-muted text-xs tabular-nums">
        <span className="font-medium text-ink">{counted ? text.entries(total) : '…'}</span>
        {failed > 0 && <span className="text-danger">{text.failedCount(failed)}</span>}
        <span className="ml-auto truncate">
          {from !== undefined && before !== undefined && format.formatRange(from, hasClock ? before : before - 1)}
        </span>
      </figcaption>
      {/* By keyboard, the date filter does what a click on a bar does. */}
      <div
        aria-hidden
        className="flex h-7 gap-px [@media(min-height:600px)]:h-10"
        onMouseLeave={() => setPointedAt(undefined)}
      >
        {bars.map((bar) => (
          <button
            key={bar.from}
            type="button"
            tabIndex={-1}
            className="relative min-w-0 flex-1 border-b hover:bg-hover"
            onMouseEnter={() => setPointedAt(bar.from)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => bar.total > 0 && narrowTo(bar)}
          >
            <span
              className="absolute inset-x-0 bottom-0 rounded-t-xs bg-accent/45"
              style={{ height: heightOf(bar.total, most) }}
            />
            <span className="absolute inset-x-0 bottom-0 bg-danger" style={{ height: heightOf(bar.failed, most) }} />
          </button>
        ))}
      </div>
    </figure>
  );
}
