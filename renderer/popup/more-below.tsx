import { ArrowDown } from 'lucide-react';
import { type ReactElement, type RefObject, useEffect, useState } from 'react';
import { useText } from '../shell/appearance';
import { popupText } from './texts';

const PAGE_SHARE = 0.8;

/** Whether the scrolling area that `end` closes shows all it holds at once. */
export function fitsWhole(end: HTMLElement | null): boolean {
  const area = end?.parentElement;
  return Boolean(area && area.scrollHeight <= area.clientHeight + 1);
}

/** The last child of a scrolling area. Blank lines can make a command look finished long before its end. */
export function MoreBelow({ end }: { end: RefObject<HTMLDivElement | null> }): ReactElement {
  const text = useText(popupText);
  const [isEndInSight, setIsEndInSight] = useState(true);
  useEffect(() => {
    const mark = end.current as HTMLDivElement;
    const observer = new IntersectionObserver((entries) => setIsEndInSight(entries.at(-1)?.isIntersecting ?? true), {
      root: mark.parentElement,
    });
    observer.observe(mark);
    return () => observer.disconnect();
  }, [end]);
  const turnPage = (): void => {
    const area = end.current?.parentElement;
    area?.scrollBy(0, area.clientHeight * PAGE_SHARE);
  };
  return (
    <>
      <div className="sticky bottom-0 -mt-2 flex h-0 items-end justify-center">
        {!isEndInSight && (
          <button
            type="button"
            onClick={turnPage}
            className="flex items-center gap-1 rounded-full border border-warning bg-surface px-3 py-1 font-medium text-xs shadow-md"
          >
            <ArrowDown className="text-warning" />
            {text.moreBelow}
          </button>
        )}
      </div>
      <div ref={end} className="-mt-2" />
    </>
  );
}
