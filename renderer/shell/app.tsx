import { type ReactElement, Suspense, useDeferredValue } from 'react';
import { Toasts } from '../components/toast';
import { shellText } from '../locales/shell';
import { useAppearance, useText } from './appearance';
import { ErrorBoundary } from './error-boundary';
import { usePlace } from './navigation';
import { Sidebar } from './sidebar';
import { VIEW_TABLE } from './views';

export function App(): ReactElement {
  useAppearance();
  const text = useText(shellText);
  // Deferred, so that a view still loading leaves the last one up. A fallback would stay for 300 ms.
  const view = useDeferredValue(usePlace((place) => place.view));
  const View = VIEW_TABLE[view].component;
  return (
    <div className="flex h-full">
      <Sidebar />
      <main className="flex min-w-0 flex-1 flex-col">
        <Suspense>
          <ErrorBoundary key={view} message={text.crashed}>
            <View />
          </ErrorBoundary>
        </Suspense>
      </main>
      <Toasts />
    </div>
  );
}
