import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { programIn } from '../../lib/system/programs';
import { expandHome } from '../../lib/text/home-path';
import { stringAt } from '../../lib/text/json-value';
import { namesIn, readConfigData } from '../../store/project-files';
import { type Layer, problem, type Surroundings } from './layer';
import { poetryFolders } from './places';

export const isVenv = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

/** What the venv's own `activate` does, except for changing the shell's prompt. */
export function venvLayer(location: string): Layer {
  const bin = join(location, process.platform === 'win32' ? 'Scripts' : 'bin');
  if (!programIn([bin], 'python')) {
    return problem(
      `The Python that ${location} was made with is gone. Create the environment again.`,
      `创建 ${location} 所用的 Python 已不存在。请重新创建该环境。`,
    );
  }
  return { location, pathFirst: [bin], variables: { VIRTUAL_ENV: location, PYTHONHOME: null } };
}

const notCreated = (folder: string, command: string): Layer =>
  problem(
    `${folder} has no Python environment yet. Run "${command}" there.`,
    `${folder} 还没有 Python 环境。请在其中运行“${command}”。`,
  );

export function locateUv(lockFile: string, { env }: Surroundings): Layer {
  const location = resolve(dirname(lockFile), env.UV_PROJECT_ENVIRONMENT ?? '.venv');
  return isVenv(location) ? venvLayer(location) : notCreated(dirname(lockFile), 'uv sync');
}

function poetryStore(folder: string, around: Surroundings): string {
  const defaults = poetryFolders(around);
  const configs = [join(folder, 'poetry.toml'), join(defaults.config, 'config.toml')].map(readConfigData);
  const setting = (...key: string[]): string | undefined =>
    configs.map((config) => stringAt(config, ...key)).find(Boolean);
  const cache = around.env.POETRY_CACHE_DIR ?? setting('cache-dir') ?? defaults.cache;
  const store = around.env.POETRY_VIRTUALENVS_PATH ?? setting('virtualenvs', 'path') ?? '{cache-dir}/virtualenvs';
  return resolve(
    folder,
    expandHome(
      store.replace('{cache-dir}', () => cache),
      around.home,
    ),
  );
}

/** Poetry names an environment NAME-HASH-pyVERSION, with a hash of the folder. Asking Poetry takes half a second. */
export function locatePoetry(manifest: string, around: Surroundings): Layer {
  const folder = dirname(manifest);
  const store = poetryStore(folder, around);
  const hashed = process.platform === 'win32' ? folder.toLowerCase() : folder;
  const mark = `-${createHash('sha256').update(hashed).digest('base64url').slice(0, 8)}-py`;
  const chosen = readConfigData(join(store, 'envs.toml'));
  const isChosen = (name: string): boolean => {
    const [base, version] = name.split(/-py(?=[\d.]+$)/);
    return stringAt(chosen, base ?? '', 'minor') === version;
  };
  const names = namesIn(store)
    .filter((name) => name.includes(mark))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const name = names.find(isChosen) ?? names[0];
  return name ? venvLayer(join(store, name)) : notCreated(folder, 'poetry install');
}
