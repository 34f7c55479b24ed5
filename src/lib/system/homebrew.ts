/** Where Homebrew installs on macOS: for Apple silicon, then for Intel. */
export const MAC_HOMEBREW_PREFIXES = ['/opt/homebrew', '/usr/local'];

export const HOMEBREW_PREFIXES = [...MAC_HOMEBREW_PREFIXES, '/home/linuxbrew/.linuxbrew'];
