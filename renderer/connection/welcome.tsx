import type { ReactElement } from 'react';
import type { ConnectionStatus } from '../../src/features/connection/types';
import { Button } from '../components/button';
import { Scroller, ViewFrame } from '../components/layout';
import { useText } from '../shell/appearance';
import { ConnectionPanel } from './connection-panel';
import { connectionText } from './texts';

interface WelcomeProps {
  status: ConnectionStatus;
  onConnect(): void;
  onDone(): void;
}

/** The first start. */
export default function Welcome({ status, onConnect, onDone }: WelcomeProps): ReactElement {
  const text = useText(connectionText);
  return (
    <ViewFrame title={text.welcome}>
      <Scroller label={text.welcome} className="*:max-w-4xl">
        <ConnectionPanel status={status} onConnect={onConnect} />
        {status.state === 'connected' && (
          <Button variant="primary" className="self-start" onClick={onDone}>
            {text.done}
          </Button>
        )}
      </Scroller>
    </ViewFrame>
  );
}
