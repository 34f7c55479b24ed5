import type { ReactElement } from 'react';
import type { LogStatus } from '../../src/features/log/calls';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { useShortPath } from '../components/path';
import { Callout, Progress } from '../components/status';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { logText } from './texts';
import type { LogActions } from './use-log-actions';

interface BannersProps {
  status: LogStatus;
  actions: LogActions;
  /** An answer takes its banner away, so the focus needs another place. */
  onAnswer(): void;
}

export function Banners({ status, actions, onAnswer }: BannersProps): ReactElement {
  const text = useText(logText);
  const shortPath = useShortPath();
  const answer = (work: Promise<unknown>): void => {
    onAnswer();
    attempt(work);
  };
  const switchOn = <Button onClick={() => answer(call('log.configure', { enabled: true }))}>{text.switchOn}</Button>;
  const answers = (
    <>
      <Button onClick={() => answer(call('log.declineImport'))}>{text.noThanks}</Button>
      <Button variant="primary" onClick={() => answer(actions.importHistory())}>
        {text.import}
      </Button>
    </>
  );
  return (
    <div className="flex shrink-0 flex-col gap-2 px-4 pt-2 empty:hidden">
      {actions.busyWith && <Progress label={actions.busyWith} />}
      {status.isPaused && <Callout tone="warning">{text.paused}</Callout>}
      {!status.enabled && (
        <Callout tone="warning" actions={switchOn}>
          {text.switchedOff}
        </Callout>
      )}
      {status.offersImport && !actions.busyWith && (
        <Callout tone="accent" actions={answers}>
          {text.importOffer(shortPath(status.historyFile ?? ''))}
        </Callout>
      )}
    </div>
  );
}
