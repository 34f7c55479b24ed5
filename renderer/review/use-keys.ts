import { useEffect, useRef } from 'react';

/** These take plain keys for themselves. */
const OWNS_KEYS = 'input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]';

/** Runs an action when its key is pressed anywhere in the view, for as long as the caller is on screen. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => unknown>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, shiftKey, ctrlKey, metaKey, altKey, target, defaultPrevented } = event;
      // Caps Lock must not turn one action into another.
      const action = latest.current[key.length === 1 ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key];
      if (!action || ctrlKey || metaKey || altKey || defaultPrevented) return;
      if (target instanceof Element && target.closest(OWNS_KEYS)) return;
      event.preventDefault();
      action(event);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
