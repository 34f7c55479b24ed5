import { Unplug, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { askForNotifications, startBrowserAlerts, useNotificationPermission } from '../alerts/browser-alerts';
import { useLink } from '../bridge/http-bridge';
import { useQuery } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { Callout } from '../components/status';
import { commonText } from '../components/texts';
import { RequestQueue } from '../popup/request-queue';
import { useText } from './appearance';
import { shellText } from './texts';

startBrowserAlerts();

// A browser never asks again for a script that failed to load, so after a dropped link only a reload brings that view.
addEventListener('vite:preloadError', () => useLink.subscribe(({ state }) => state === 'up' && location.reload()), {
  once: true,
});

/** What a page needs in place of the tray, the popup and native notifications. */
export default function BrowserExtras(): ReactElement {
  const text = useText(shellText);
  const link = useLink(({ state }) => state);
  const permission = useNotificationPermission();
  const [isDismissed, setIsDismissed] = useState(false);
  const { close } = useText(commonText);
  const waiting = useQuery('inbox.overview').data?.needed ?? 0;
  useEffect(() => {
    document.title = link !== 'up' ? `⚠ ${text.linkDown}` : waiting > 0 ? `(${waiting}) Hooktray` : 'Hooktray';
  }, [link, waiting, text]);

  if (link !== 'up') {
    return (
      <div role="alert" className="flex items-center gap-3 bg-danger-fill px-4 py-3 text-white">
        <Unplug className="size-6!" />
        <div>
          <div className="font-semibold text-[15px]">{link === 'down' ? text.linkDown : text.linkRefused}</div>
          {link === 'down' ? text.linkDownDetail : text.linkRefusedDetail}
        </div>
      </div>
    );
  }
  return (
    <>
      {permission === 'default' && !isDismissed && (
        <Callout
          tone="accent"
          className="rounded-none! px-4!"
          actions={
            <>
              <Button onClick={askForNotifications}>{text.allowNotifications}</Button>
              <IconButton icon={X} label={close} onClick={() => setIsDismissed(true)} />
            </>
          }
        >
          {text.notificationsOff}
        </Callout>
      )}
      <div className="pointer-events-auto fixed right-4 bottom-4 z-40 max-h-[85vh] w-[560px] max-w-[calc(100vw-2rem)] overflow-hidden rounded-xl shadow-2xl ring-1 ring-edge empty:hidden">
        <RequestQueue />
      </div>
    </>
  );
}
