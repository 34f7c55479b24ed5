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
  'DISPLAY',
  '__CFBundleIdentifier',
  'VIRTUAL_ENV',
  'CONDA_EXE',
  'CONDA_PREFIX',
  'NVM_DIR',
  'FNM_DIR',
  'MISE_DATA_DIR',
  'MISE_CONFIG_DIR',
  'MISE_TRUSTED_CONFIG_PATHS',
  'MISE_ENV',
  'DIRENV_CONFIG',
  'ASDF_DATA_DIR',
  'PYENV_VERSION',
  'POETRY_VIRTUALENVS_PATH',
  'POETRY_CACHE_DIR',
  'UV_PROJECT_ENVIRONMENT',
  'CONDA_ENVS_PATH',
  'MAMBA_ROOT_PREFIX',
  'RUSTUP_HOME',
  'CARGO_HOME',
  'XDG_STATE_HOME',
  'XDG_DATA_HOME',
  'XDG_CACHE_HOME',
  'XDG_CONFIG_HOME',
] as const;

export type ClientEnvironment = Partial<Record<(typeof RELAYED_VARIABLES)[number], string>>;

export function clientPid(env: ClientEnvironment): number | undefined {
  return /^[1-9]\d{0,9}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined;
}

/** A `-p` or SDK run, which has no permission dialog of its own. */
export function isHeadless(env: ClientEnvironment): boolean {
  return env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ?? false;
}
