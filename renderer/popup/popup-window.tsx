import { type ReactElement, useEffect, useRef, useState } from 'react';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Toasts } from '../components/toast';
import { useAppearance } from '../shell/appearance';
import { RequestQueue } from './request-queue';
import { SHOWN_EVENT } from './use-armed';

const BORDER_PX = 2;

/** The popup's page. The window follows its content: it appears with a request and goes with the last. */
export function PopupWindow(): ReactElement {
  useAppearance();
  // Asked for now, so that paths are short in the first picture of a request.
  useQuery('app.info');
  const content = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(screen.availHeight);

  useEffect(() => {
    const element = content.current as HTMLDivElement;
    let reported = -1;
    const fit = async (): Promise<void> => {
      const height = element.offsetHeight && element.offsetHeight + BORDER_PX;
      if (height === reported) return;
      const appears = reported <= 0;
      reported = height;
      setRoom(await call('desktop.fitPopup', { height }));
      if (appears) document.dispatchEvent(new Event(SHOWN_EVENT));
    };
    // A hidden window draws no frames, and a ResizeObserver runs only with a frame.
    const mutations = new MutationObserver(fit);
    const resizes = new ResizeObserver(fit);
    mutations.observe(element, { childList: true, subtree: true });
    resizes.observe(element);
    fit();
    return () => {
      mutations.disconnect();
      resizes.disconnect();
    };
  }, []);

  return (
    <main className="fixed inset-0 overflow-hidden border border-edge">
      <div ref={content} className="flex flex-col" style={{ maxHeight: room - BORDER_PX }}>
        <RequestQueue />
        <Toasts className="bg-panel px-4 first:hidden not-empty:pb-3" />
      </div>
    </main>
  );
}
