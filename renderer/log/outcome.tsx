import { Ban, Check, CircleHelp, CircleStop, CircleX, Layers, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import type { LogOutcome } from '../../src/features/log/types';
import { classes } from '../components/classes';
import { TONES, type Tone } from '../components/status';

export const OUTCOME_LOOKS: Record<LogOutcome, { tone: Tone; icon: LucideIcon }> = {
  succeeded: { tone: 'success', icon: Check },
  failed: { tone: 'danger', icon: CircleX },
  denied: { tone: 'warning', icon: Ban },
  interrupted: { tone: 'warning', icon: CircleStop },
  running: { tone: 'accent', icon: LoaderCircle },
  background: { tone: 'accent', icon: Layers },
  unknown: { tone: 'neutral', icon: CircleHelp },
};

export function OutcomeIcon({ outcome, label }: { outcome: LogOutcome; label: string }): ReactElement {
  const { tone, icon: Icon } = OUTCOME_LOOKS[outcome];
  return (
    <Icon
      role="img"
      aria-label={label}
      className={classes(TONES[tone].text, outcome === 'running' && 'motion-safe:animate-spin')}
    />
  );
}
