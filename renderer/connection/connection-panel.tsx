import { type ReactElement, type ReactNode, useState } from 'react';
import type { ConnectionStatus } from '../../src/features/connection/types';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { DiffView } from '../components/diff-view';
import { Card, Row } from '../components/layout';
import { Path } from '../components/path';
import { Callout, ErrorNote } from '../components/status';
import { attempt, toast } from '../components/toast';
import { OverlappingHooks } from '../hooks/overlapping-hooks';
import { SwitchedOffOffer } from '../hooks/switched-off-offer';
import { useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { connectionText } from './texts';

type Probe = 'running' | { ms: number } | { error: Localized };

function ProbeResult({ probe }: { probe: Probe | undefined }): ReactNode {
  const text = useText(connectionText);
  if (!probe) return null;
  if (probe === 'running') return <Callout>{text.testing}</Callout>;
  if ('error' in probe) return <ErrorNote error={probe.error} />;
  return (
    <Callout tone="success">
      <span role="status">{text.tested(Math.round(probe.ms))}</span> {text.next}
    </Callout>
  );
}

function Proposal({ status, onConnect }: { status: ConnectionStatus; onConnect(after: string): void }): ReactElement {
  const text = useText(connectionText);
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
      <div className="flex items-center gap-4">
        <p className="flex-1 text-muted">{text.promise}</p>
        <Button variant="primary" disabled={!data} onClick={() => data && onConnect(data.after)}>
          {status.state === 'new' ? text.connect : text.repair}
        </Button>
      </div>
      <div className="flex min-w-0 flex-col gap-2">
        <div className="flex items-baseline gap-1.5 whitespace-nowrap font-medium">
          {text.change} <Path path={status.path} />
        </div>
        {data && (data.before === data.after ? text.helperOnly : <DiffView {...data} path="settings.json" />)}
      </div>
    </>
  );
}

/** Shows what connecting would write, does it on a click, and proves it with a test event. */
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

  if (status.state !== 'connected') {
    return (
      <>
        {status.state !== 'new' && <Callout tone="warning">{text.states[status.state]}</Callout>}
        {status.state === 'new' && <SwitchedOffOffer />}
        <Proposal status={status} onConnect={connect} />
      </>
    );
  }
  return (
    <>
      <Card>
        <Row label={text.states.connected} hint={<Path path={status.path} className="block" />}>
          <Button onClick={runProbe}>{text.test}</Button>
          <Button onClick={disconnect}>{text.disconnect}</Button>
        </Row>
      </Card>
      <ProbeResult probe={probe} />
      <OverlappingHooks />
    </>
  );
}
