const NAMED_KEYS = /^(?:Key|Digit|Arrow)(\w+)$|^(F\d+|Enter|Space|Home|End|PageUp|PageDown|Insert)$/;

type Keys = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey'>;

/** Electron's name for a key press, or undefined for one that would steal ordinary typing. */
export function acceleratorOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }: Keys): string | undefined {
  const [, prefixed, named] = NAMED_KEYS.exec(code) ?? [];
  // The letter, not the position, where the layout gives one: on AZERTY they differ.
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : (prefixed ?? named);
  if (!name || !(ctrlKey || altKey || metaKey || /^F\d/.test(name))) return undefined;
  return [ctrlKey && 'Control', altKey && 'Alt', shiftKey && 'Shift', metaKey && 'Super', name]
    .filter(Boolean)
    .join('+');
}
