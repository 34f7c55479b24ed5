import { createRoot } from 'react-dom/client';
import { playSound } from '../alerts/sounds';
import { onPush } from '../bridge/call';
import { PopupWindow } from './popup-window';
import { warmUp } from './warm-up';

// This is the one window that always exists, so it is the one that plays the sounds.
onPush((push) => push.type === 'sound' && playSound(push.sound));

warmUp();
createRoot(document.getElementById('root') as HTMLElement).render(<PopupWindow />);
