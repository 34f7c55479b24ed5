import type { Delivery } from '../../core/delivery';
import type { RecordedAlert } from '../alerts';
import type { PendingRequest } from './types';

interface Hold {
  request: PendingRequest;
  isShown: boolean;
  refresh(): Promise<boolean>;
  release(): void;
}

/** A request that nobody has answered yet, in Hooktray or in the terminal. */
export interface Ask {
  delivery: Delivery<'request'>;
  /** Set once its line in the history is written. */
  alert?: RecordedAlert;
  /** Set for as long as the hook waits. */
  held?: Hold;
  /** `due`: the person is to be told as soon as they can be. `in-front`: they were at its pane at the last look. */
  attention: 'settled' | 'due' | 'in-front';
  /** Not before this is the next look at the person or at the files taken. */
  nextLookAt: number;
  denyAt: number | null;
  wasReminded?: boolean;
  wasAnsweredInTerminal(): boolean;
  hasResult(): boolean;
}
