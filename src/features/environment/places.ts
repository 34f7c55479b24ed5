// Where each manager keeps its things when nothing says otherwise. Folders of other systems simply do not exist.
import { join } from 'node:path';
import { HOMEBREW_PREFIXES } from '../../lib/system/homebrew';
import type { Surroundings } from './layer';

const CONDA_KINDS = ['miniforge3', 'miniconda3', 'anaconda3', 'mambaforge'];
const CONDA_CASKS = ['Caskroom/miniforge/base', 'Caskroom/miniconda/base', 'anaconda3'];

const within = (parents: readonly string[], names: readonly string[]): string[] =>
  parents.flatMap((parent) => names.map((name) => join(parent, name)));

function baseFolders({ home, env }: Surroundings): Record<'data' | 'config' | 'cache' | 'roaming' | 'local', string> {
  return {
    data: env.XDG_DATA_HOME ?? join(home, '.local/share'),
    config: env.XDG_CONFIG_HOME ?? join(home, '.config'),
    cache: env.XDG_CACHE_HOME ?? join(home, '.cache'),
    roaming: env.APPDATA ?? join(home, 'AppData/Roaming'),
    local: env.LOCALAPPDATA ?? join(home, 'AppData/Local'),
  };
}

/** A client that was started from the Dock or an editor has none of these on its PATH. */
export function installerFolders(around: Surroundings): string[] {
  return [
    ...within([around.home], ['.local/bin', '.cargo/bin', '.nix-profile/bin', 'scoop/shims']),
    join(baseFolders(around).local, 'Microsoft/WinGet/Links'),
    ...within([...HOMEBREW_PREFIXES, '/opt/local'], ['bin']),
  ];
}

export function nvmFolders(around: Surroundings): string[] {
  const { home, env } = around;
  return env.NVM_DIR ? [env.NVM_DIR] : [join(home, '.nvm'), join(baseFolders(around).config, 'nvm')];
}

export function fnmFolders(around: Surroundings): string[] {
  const { home, env } = around;
  const { data, roaming } = baseFolders(around);
  if (env.FNM_DIR) return [env.FNM_DIR];
  return [join(data, 'fnm'), join(home, '.fnm'), join(home, 'Library/Application Support/fnm'), join(roaming, 'fnm')];
}

/** Folders with one entry for each version of Node, and where in an entry that Node is. */
export function nodeStores(around: Surroundings): { store: string; inner?: string }[] {
  const { NVM_HOME, MISE_DATA_DIR } = around.env;
  const { data, roaming, local } = baseFolders(around);
  const nvmForWindows = NVM_HOME ? [NVM_HOME] : within([local, roaming], ['nvm']);
  const mise = MISE_DATA_DIR ? [MISE_DATA_DIR] : within([data, local], ['mise']);
  return [
    ...[...within(nvmFolders(around), ['versions/node']), ...nvmForWindows].map((store) => ({ store })),
    ...within(fnmFolders(around), ['node-versions']).map((store) => ({ store, inner: 'installation' })),
    ...within(mise, ['installs/node']).map((store) => ({ store })),
  ];
}

export function condaInstalls(around: Surroundings): string[] {
  const { home, env } = around;
  const { data, roaming, local } = baseFolders(around);
  return [
    join(home, '.conda'),
    ...within([home, join(home, 'opt'), local, env.ProgramData ?? '/opt'], CONDA_KINDS),
    join(home, 'micromamba'),
    ...within([data, roaming], ['mamba']),
    ...within(HOMEBREW_PREFIXES, CONDA_CASKS),
    '/opt/conda',
  ];
}

export function poetryFolders(around: Surroundings): { config: string; cache: string } {
  const { config, cache, roaming, local } = baseFolders(around);
  const library = join(around.home, 'Library');
  const bySystem: Partial<Record<NodeJS.Platform, { config: string; cache: string }>> = {
    darwin: { config: join(library, 'Application Support/pypoetry'), cache: join(library, 'Caches/pypoetry') },
    win32: { config: join(roaming, 'pypoetry'), cache: join(local, 'pypoetry/Cache') },
  };
  return bySystem[process.platform] ?? { config: join(config, 'pypoetry'), cache: join(cache, 'pypoetry') };
}
