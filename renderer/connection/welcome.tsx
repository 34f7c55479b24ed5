import { BellRing, History, Shield } from 'lucide-react';
import type { ReactElement } from 'react';
import icon from '../../assets/icon.svg';
import { type ConnectionStatus, isInstalled } from '../../src/features/connection/types';
import { Button } from '../components/button';
import { Scroller } from '../components/layout';
import { useText } from '../shell/appearance';
import { ConnectionPanel } from './connection-panel';
import { connectionText } from './texts';

const BENEFITS = [
  ['alerts', BellRing],
  ['backups', History],
  ['guard', Shield],
] as const;

interface WelcomeProps {
  status: ConnectionStatus;
  onConnect(): void;
  onDone(): void;
}

/** The first start. */
export default function Welcome({ status, onConnect, onDone }: WelcomeProps): ReactElement {
  const text = useText(connectionText);
  return (
    <Scroller label={text.welcome}>
      <div className="mx-auto flex w-full max-w-xl flex-col gap-5 pt-[8vh] pb-4">
        <h1 className="flex items-center gap-3 font-semibold text-xl">
          <img src={icon} alt="" className="size-9" />
          {text.welcome}
        </h1>
        <ul className="flex flex-col gap-3">
          {BENEFITS.map(([name, Icon]) => (
            <li key={name} className="flex items-center gap-3">
              <span className="mx-0.5 rounded-lg bg-accent-soft p-2 text-accent">
                <Icon />
              </span>
              {text.benefits[name]}
            </li>
          ))}
        </ul>
        <ConnectionPanel status={status} onConnect={onConnect} />
        {isInstalled(status.state) && (
          <Button variant="primary" className="self-start" onClick={onDone}>
            {text.done}
          </Button>
        )}
      </div>
    </Scroller>
  );
}
