/** Start in the tray, with no window. */
export const HIDDEN_FLAG = '--hidden';

/** Chromium refuses to start its sandbox as root. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
