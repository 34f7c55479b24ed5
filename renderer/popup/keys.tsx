// A request that has the keyboard is answered with one key. Each control names its key in `aria-keyshortcuts`.
import { type KeyboardEvent, type ReactElement, type RefObject, useLayoutEffect } from 'react';
import { isDesktop } from '../bridge/call';

/** The next card counts as the successor of one that went at most this long ago. */
const SUCCESSION_MS = 200;

const TEXT_FIELD = 'input:not([type=radio], [type=checkbox])';

/** Where the focus was when the last card went. */
let left: { at: number; from: 'card' | 'text' } | undefined;

/** On the corner of its control, so that showing it moves nothing. It shows only while the key works. */
export function KeyHint({ children }: { children: string }): ReactElement {
  return <kbd aria-hidden className="key-hint" data-key={children} />;
}

/** Clicks the control whose key was pressed, and gives that key. */
export function pressControl(event: KeyboardEvent<HTMLElement>): string | undefined {
  const { currentTarget: card, key, code } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.nativeEvent.isComposing) return;
  if ((event.target as HTMLElement).matches(TEXT_FIELD)) {
    if (key === 'Escape') card.focus();
    return;
  }
  // A keyboard without Latin letters goes by the key's place.
  const name = /^[a-z\d]$/i.test(key) ? key.toUpperCase() : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const control = name && card.querySelector<HTMLElement>(`[aria-keyshortcuts="${name}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches(TEXT_FIELD)) control.focus();
  else control.click();
  return name;
}

export const isStrayLetter = ({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  /^\p{L}$/u.test(key) && !ctrlKey && !metaKey && !(target as HTMLElement).matches(TEXT_FIELD);

/**
 * The popup's window gives its keyboard to the card, and a card passes it to the next. Not when the person was typing:
 * the rest of their sentence must not answer another request.
 */
export function useCardFocus(card: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const element = card.current as HTMLElement;
    const take = (): unknown => element.contains(document.activeElement) || element.focus({ preventScroll: true });
    if (left?.from === 'card' && performance.now() - left.at < SUCCESSION_MS) take();
    if (isDesktop) addEventListener('focus', take);
    return () => {
      removeEventListener('focus', take);
      const focused = document.activeElement;
      left =
        focused && element.contains(focused)
          ? { at: performance.now(), from: focused.matches(TEXT_FIELD) ? 'text' : 'card' }
          : undefined;
    };
  }, [card]);
}
