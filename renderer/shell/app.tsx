import { lazy, type ReactElement, Suspense, useDeferredValue } from 'react';
import { isDesktop } from '../bridge/call';
import { Toasts } from '../components/toast';
import { ConnectionBanner } from '../connection/connection-banner';
import { useAppearance } from './appearance';
import { ErrorBoundary } from './error-boundary';
import { usePlace } from './navigation';
import { Sidebar } from './sidebar';
import { VIEW_TABLE } from './views';

const BrowserExtras = lazy(() => import('./browser-extras'));

export function App(): ReactElement {
  useAppearance();
  // Deferred, so that a view still loading leaves the last one up. A fallback would stay for 300 ms.
  const view = useDeferredValue(usePlace((place) => place.view));
  const View = VIEW_TABLE[view].component;
  return (
    <div className="flex h-full">
      <Sidebar />
      <main className="flex min-w-0 flex-1 flex-col">
        <Suspense>{!isDesktop && <BrowserExtras />}</Suspense>
        <ConnectionBanner />
        <Suspense>
          <ErrorBoundary key={view}>
            <View />
          </ErrorBoundary>
        </Suspense>
      </main>
      <Toasts />
    </div>
  );
}
