// The keys that work anywhere in the window.
import { create } from 'zustand';
import { SIDEBAR_VIEWS, type View } from '../../src/core/views';
import { isDesktop } from '../bridge/call';
import { openView } from './navigation';

const IS_MAC = navigator.platform.startsWith('Mac');
const COMMAND = IS_MAC ? '⌘' : 'Ctrl ';
const MOUSE_STEPS: Record<number, number> = { 3: -1, 4: 1 };
const KEY_STEPS: Record<string, number> = IS_MAC ? { '[': -1, ']': 1 } : { ArrowLeft: -1, ArrowRight: 1 };

export const PALETTE_KEYS = `${COMMAND}K`;

export const usePalette = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

/** A browser keeps these keys for its tabs. */
export const viewKeys = (view: View): string | undefined =>
  isDesktop ? `${COMMAND}${(SIDEBAR_VIEWS as readonly View[]).indexOf(view) + 1}` : undefined;

function onKey(event: KeyboardEvent): void {
  const { ctrlKey, metaKey, altKey, shiftKey, key } = event;
  const isCommand = (ctrlKey || metaKey) && !altKey;
  if (isCommand && !shiftKey && key.toLowerCase() === 'k' && !event.defaultPrevented) {
    event.preventDefault();
    // Leaving the view would close another dialog, with whatever is typed in it.
    usePalette.setState(({ isOpen }) => ({ isOpen: !isOpen && !document.querySelector('form[role=dialog]') }));
  }
  if (!isDesktop) return;
  const view = isCommand && SIDEBAR_VIEWS[Number(key) - 1];
  if (view) openView(view);
  const step = (IS_MAC ? metaKey : altKey) && !event.defaultPrevented && KEY_STEPS[key];
  if (step) history.go(step);
}

export function listenForKeys(): void {
  addEventListener('keydown', onKey);
  // A browser has its own Back and Forward.
  if (isDesktop) addEventListener('mouseup', ({ button }) => MOUSE_STEPS[button] && history.go(MOUSE_STEPS[button]));
}
