/** What the helper relays of the client's environment. The rest, API keys included, never leaves the hook. */
export const RELAYED_VARIABLES = [
  'CLAUDE_PID',
  'CLAUDE_PROJECT_DIR',
  'CLAUDE_CONFIG_DIR',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_ENV_FILE',
  'PATH',
  'TMPDIR',
  'TMUX',
  'TMUX_PANE',
  'WINDOWID',
  'DISPLAY',
  'TERM_PROGRAM',
  '__CFBundleIdentifier',
  'VIRTUAL_ENV',
  'CONDA_EXE',
  'CONDA_PREFIX',
  'NVM_DIR',
  'FNM_DIR',
  'MISE_DATA_DIR',
  'XDG_DATA_HOME',
  'XDG_CACHE_HOME',
  'XDG_CONFIG_HOME',
] as const;

export type ClientEnvironment = Partial<Record<(typeof RELAYED_VARIABLES)[number], string>>;
