import { useCallback, useEffect, useRef, useState } from 'react';

const DEAF_MS = 600;
/** Sent on the document when the popup's window has appeared, which can be well after its content was ready. */
export const SHOWN_EVENT = 'popup-shown';

export interface Arming {
  isArmed: boolean;
  /** For a hotkey: whether it counts. One that comes too early starts the wait again. */
  accepts(): boolean;
  waitAgain(): void;
}

/**
 * A request ignores input until it has been in sight for a moment. Input during that moment prolongs it, so that
 * neither a held key nor a run of clicks can carry over from one request into the next.
 */
export function useArmed(revision: number): Arming {
  const [isArmed, setIsArmed] = useState(false);
  const state = useRef({ isArmed: false, timer: 0 });

  const wait = useCallback((isOpenEnded = false): void => {
    const set = (value: boolean): void => {
      state.current.isArmed = value;
      setIsArmed(value);
    };
    set(false);
    clearTimeout(state.current.timer);
    if (!isOpenEnded && !document.hidden) state.current.timer = window.setTimeout(() => set(true), DEAF_MS);
  }, []);

  const accepts = useCallback((): boolean => {
    if (!state.current.isArmed) wait();
    return state.current.isArmed;
  }, [wait]);

  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    document.addEventListener('pointerdown', () => state.current.isArmed || wait(true), options);
    for (const type of ['pointerup', 'pointercancel', 'keydown']) document.addEventListener(type, accepts, options);
    for (const type of ['visibilitychange', SHOWN_EVENT]) document.addEventListener(type, () => wait(), options);
    const { current } = state;
    wait();
    return () => {
      stop.abort();
      clearTimeout(current.timer);
    };
  }, [wait, accepts]);

  // What is shown has changed, so it has not been in sight yet.
  useEffect(() => void (revision > 0 && wait()), [revision, wait]);

  return { isArmed, accepts, waitAgain: wait };
}
