/** Start in the tray, with no window. */
export const HIDDEN_FLAG = '--hidden';

/** Chromium refuses to start its sandbox as root. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

/** Wayland gives an app no way to stay on top, show without focus or place itself. XWayland does. */
export function displayFlags(): string[] {
  const isChosen = process.argv.some((argument) => argument.startsWith('--ozone-platform'));
  const hasXWayland = process.platform === 'linux' && process.env.WAYLAND_DISPLAY && process.env.DISPLAY;
  return hasXWayland && !isChosen ? ['--ozone-platform=x11'] : [];
}
