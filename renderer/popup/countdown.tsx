import { Timer } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button } from '../components/button';
import { useNow } from '../components/time';
import { useText } from '../shell/appearance';
import { popupText } from './texts';

interface CountdownProps {
  until: number;
  isHeadless: boolean;
  onStop(): void;
}

export function Countdown({ until, isHeadless, onStop }: CountdownProps): ReactElement {
  const text = useText(popupText);
  const seconds = Math.max(0, Math.ceil((until - useNow(250)) / 1000));
  return (
    <div role="timer" className="flex items-center gap-2 bg-warning-soft py-1 pr-2 pl-4 text-xs tabular-nums">
      <Timer className="text-warning" />
      <span className="flex-1">{isHeadless ? text.countdownHeadless(seconds) : text.countdown(seconds)}</span>
      <Button variant="ghost" onClick={onStop}>
        {text.keepOpen}
      </Button>
    </div>
  );
}
