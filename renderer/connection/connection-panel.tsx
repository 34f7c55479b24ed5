import { type ReactElement, type ReactNode, useState } from 'react';
import { type ConnectionStatus, isInstalled, isUnconnected } from '../../src/features/connection/types';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { DiffView } from '../components/diff-view';
import { Card, Row } from '../components/layout';
import { Path, useShortPath } from '../components/path';
import { Callout, ErrorNote } from '../components/status';
import { attempt, toast } from '../components/toast';
import { OverlappingHooks } from '../hooks/overlapping-hooks';
import { SwitchedOffOffer } from '../hooks/switched-off-offer';
import { useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { connectionText } from './texts';

type Probe = 'running' | { ms: number } | { error: Localized };

function ProbeResult({ probe, isConnected }: { probe: Probe | undefined; isConnected: boolean }): ReactNode {
  const text = useText(connectionText);
  if (!probe) return null;
  if (probe === 'running') return <Callout>{text.testing}</Callout>;
  if ('error' in probe) return <ErrorNote error={probe.error} />;
  return (
    <Callout tone="success">
      <span role="status">{text.tested(Math.round(probe.ms))}</span> {isConnected && text.next}
    </Callout>
  );
}

function Proposal({ status, onConnect }: { status: ConnectionStatus; onConnect(after: string): void }): ReactElement {
  const text = useText(connectionText);
  const shortPath = useShortPath();
  const { data, error } = useQuery('connection.preview');
  if (error) {
    return (
      <>
        <ErrorNote error={error} />
        <Button className="self-start" onClick={() => navigate({ view: 'hooks', params: { path: status.path } })}>
          {text.openEditor}
        </Button>
      </>
    );
  }
  return (
    <>
      {data?.enablesHooks && <Callout tone="warning">{text.enablesHooks}</Callout>}
      <div className="flex flex-col items-start gap-2">
        <Button variant="primary" className="h-8! px-5!" disabled={!data} onClick={() => data && onConnect(data.after)}>
          {isUnconnected(status.state) ? text.connect : text.repair}
        </Button>
        <p className="text-muted text-xs">{text.promise}</p>
      </div>
      <details className="min-w-0" open={!isUnconnected(status.state)}>
        <summary className="text-muted">
          {text.change} <span className="font-mono text-xs [overflow-wrap:anywhere]">{shortPath(status.path)}</span>
        </summary>
        <div className="mt-2">
          {data &&
            (data.before === data.after ? (
              text.helperOnly
            ) : (
              <DiffView before={data.before} after={data.after} path="settings.json" />
            ))}
        </div>
      </details>
    </>
  );
}

/** Offers to show what connecting would write, does it on a click, and proves it with a test event. */
export function ConnectionPanel({ status, onConnect }: { status: ConnectionStatus; onConnect?(): void }): ReactElement {
  const text = useText(connectionText);
  const [probe, setProbe] = useState<Probe>();
  const runProbe = async (): Promise<void> => {
    setProbe('running');
    setProbe(await call('connection.probe').catch((error: unknown) => ({ error: textOf(error) })));
  };
  const connect = (after: string): void => {
    onConnect?.();
    attempt(call('connection.connect', { after }).then(runProbe));
  };
  const disconnect = (): void => {
    setProbe(undefined);
    attempt(call('connection.disconnect').then(() => toast(text.disconnected)));
  };

  if (!isInstalled(status.state)) {
    return (
      <>
        {isUnconnected(status.state) ? (
          <SwitchedOffOffer />
        ) : (
          <Callout tone="warning">{text.states[status.state]}</Callout>
        )}
        <Proposal status={status} onConnect={connect} />
      </>
    );
  }
  return (
    <>
      <Card>
        <Row label={text.states[status.state]} hint={<Path path={status.path} className="block" />}>
          <Button onClick={runProbe}>{text.test}</Button>
          <Button onClick={disconnect}>{text.disconnect}</Button>
        </Row>
      </Card>
      <ErrorNote error={status.problem} />
      <ProbeResult probe={probe} isConnected={status.state === 'connected'} />
      <OverlappingHooks />
    </>
  );
}
