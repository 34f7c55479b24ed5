export type Variables = Record<string, string>;

/** The variables that say where a shell finds its programs, their settings and its terminal. None holds a secret. */
export const SHELL_VARIABLES = [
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

export type ShellVariables = Partial<Record<(typeof SHELL_VARIABLES)[number], string>>;

/** These describe the account and the system, so they are the same in every process of the user. */
export const SYSTEM_VARIABLES =
  process.platform === 'win32'
    ? 'SystemRoot SystemDrive ComSpec PATHEXT ProgramData ProgramFiles USERNAME USERPROFILE APPDATA LOCALAPPDATA TEMP TMP NVM_HOME'.split(
        ' ',
      )
    : ['USER', 'LOGNAME'];

/** Those of the named variables that are set. */
export const pickVariables = (env: NodeJS.ProcessEnv, names: readonly string[]): Variables =>
  Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
