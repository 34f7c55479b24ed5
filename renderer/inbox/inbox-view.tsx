import { lazy, type ReactElement, useEffect, useState } from 'react';
import { refreshQueries, useQuery } from '../bridge/use-query';
import { ViewFrame } from '../components/layout';
import { ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { shellText } from '../shell/texts';
import { History } from './history';
import { QuietControls } from './quiet-controls';
import { SessionList } from './session-list';

const Welcome = lazy(() => import('../connection/welcome'));

/** A client that is killed says nothing, so the list is asked for again while someone can see it. */
const RECHECK_MS = 3_000;

export default function InboxView(): ReactElement {
  const { views } = useText(shellText);
  const { data: overview, error } = useQuery('inbox.overview');
  const status = useQuery('connection.status').data;
  const [isConnecting, setIsConnecting] = useState(false);
  const hasSessions = Boolean(overview?.sessions.length);
  useEffect(() => {
    if (!hasSessions) return;
    const timer = setInterval(() => document.hidden || refreshQueries('inbox.overview'), RECHECK_MS);
    return () => clearInterval(timer);
  }, [hasSessions]);

  if (status && (status.state === 'new' || isConnecting)) {
    return <Welcome status={status} onConnect={() => setIsConnecting(true)} onDone={() => setIsConnecting(false)} />;
  }
  return (
    <ViewFrame title={views.inbox} toolbar={overview && <QuietControls overview={overview} />}>
      <ErrorNote error={error} className="m-4" />
      {overview && status && (
        <>
          <SessionList sessions={overview.sessions} />
          <History sessions={overview.sessions} />
        </>
      )}
    </ViewFrame>
  );
}
