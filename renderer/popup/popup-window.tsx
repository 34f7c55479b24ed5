import { type ReactElement, useEffect, useRef } from 'react';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Toasts } from '../components/toast';
import { useAppearance } from '../shell/appearance';
import { RequestQueue } from './request-queue';

const LARGEST_SHARE_OF_SCREEN = 0.8;
const BORDER_PX = 2;

/** The popup's page. The window follows its content: it appears with a request and goes with the last. */
export function PopupWindow(): ReactElement {
  useAppearance();
  // Asked for now, so that paths are short in the first picture of a request.
  useQuery('app.info');
  const content = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const element = content.current as HTMLDivElement;
    let reported = -1;
    const fit = (): void => {
      const height = element.offsetHeight && element.offsetHeight + BORDER_PX;
      if (height !== reported) call('desktop.fitPopup', { height });
      reported = height;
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
      <div ref={content} style={{ maxHeight: Math.floor(screen.availHeight * LARGEST_SHARE_OF_SCREEN) - BORDER_PX }}>
        <RequestQueue />
      </div>
      <Toasts />
    </main>
  );
}
