import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findProgram, foldersOfPath, runProgram, type Variables, withFoldersFirst } from '../../store/programs';
import { namesIn, readConfigData, readConfigText } from '../../store/project-files';
import { isJsonObject, valueAt } from '../../text/json-value';
import { changesFrom, type Layer, PROGRAM_TIMEOUT_MS, problem, programFailed, type Surroundings } from './layer';

const USUAL_INSTALLS = [
  '.conda',
  'miniforge3',
  'miniconda3',
  'anaconda3',
  'mambaforge',
  'micromamba',
  '.local/share/mamba',
];
const PROGRAM_FOLDERS = process.platform === 'win32' ? ['.', 'Library/bin', 'Scripts'] : ['bin'];
const SET_BY_BASH = /^(_|PWD|OLDPWD|SHLVL)$/;
const SOURCE_AND_PRINT =
  'for script; do . "$script"; done >&2; for name in $(compgen -e); do printf "%s=%s\\0" "$name" "${!name}"; done';

export const isCondaEnvironment = (folder: string): boolean => existsSync(join(folder, 'conda-meta'));

const filesIn = (folder: string, ending: string): string[] =>
  namesIn(folder)
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));

function condaLayer(location: string): Layer {
  const ofPackages = filesIn(join(location, 'etc/conda/env_vars.d'), '').map(readConfigData);
  const ofPerson = valueAt(readConfigData(join(location, 'conda-meta/state')), ['env_vars']);
  const stored = [...ofPackages, ofPerson]
    .filter(isJsonObject)
    .flatMap((variables) => Object.entries(variables))
    .filter((entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '***unset***');
  const name = basename(dirname(location)) === 'envs' ? basename(location) : location;
  return {
    location,
    pathFirst: PROGRAM_FOLDERS.map((folder) => join(location, folder)),
    variables: { CONDA_PREFIX: location, CONDA_DEFAULT_ENV: name, ...Object.fromEntries(stored) },
  };
}

function placesNamed(name: string, { home, env }: Surroundings): string[] {
  const conda = env.CONDA_EXE ?? findProgram('conda', env);
  const installs = [
    env.MAMBA_ROOT_PREFIX,
    conda && dirname(dirname(conda)),
    ...USUAL_INSTALLS.map((each) => join(home, each)),
  ];
  const stores = [
    ...foldersOfPath(env.CONDA_ENVS_PATH),
    ...installs.flatMap((each) => (each ? join(each, 'envs') : [])),
  ];
  const registered = [env.CONDA_PREFIX ?? '', ...readConfigText(join(home, '.conda/environments.txt')).split(/\r?\n/)];
  if (name === 'base') return installs.flatMap((each) => each || []);
  return [...stores.map((store) => join(store, name)), ...registered.filter((each) => basename(each) === name)];
}

/** `because` is an environment inside the project, or an environment.yml that names one. */
export function locateConda(because: string, around: Surroundings): Layer {
  if (isCondaEnvironment(because)) return condaLayer(because);
  const text = readConfigText(because);
  const field = (key: string): string | undefined =>
    new RegExp(`^${key}:[ \\t]*["']?([^"'#\\r\\n]+)`, 'm').exec(text)?.[1]?.trim();
  const [name, prefix] = [field('name'), field('prefix')];
  const places = [...(name ? placesNamed(name, around) : []), ...(prefix ? [resolve(dirname(because), prefix)] : [])];
  const location = places.find(isCondaEnvironment);
  if (location) return condaLayer(location);
  return problem(
    `The conda environment of ${because} is not installed. Run "conda env create" in that folder.`,
    `${because} 对应的 conda 环境尚未安装。请在该文件夹中运行“conda env create”。`,
  );
}

export const activationScripts = ({ location }: Layer): string[] =>
  location ? filesIn(join(location, 'etc/conda/activate.d'), '.sh') : [];

/** Packages bring scripts that set compilers and data folders. They run once here, and only their effect is kept. */
export async function runActivationScripts(folder: string, around: Surroundings, layer: Layer): Promise<Layer> {
  const env = withFoldersFirst({ ...around.env, ...(layer.variables as Variables) }, layer.pathFirst ?? []);
  const args = ['--norc', '-c', SOURCE_AND_PRINT, 'bash', ...activationScripts(layer)];
  const ran = await runProgram(findProgram('bash', env) ?? '/bin/bash', args, {
    cwd: folder,
    env,
    timeoutMs: PROGRAM_TIMEOUT_MS,
  });
  if (ran.code !== 0) return { ...layer, ...programFailed('activate.d', ran) };
  const entries = [...ran.stdout.matchAll(/([^\0=]+)=([^\0]*)\0/g)].map(
    ([, name = '', value = '']) => [name, value] as const,
  );
  const added = changesFrom(
    Object.fromEntries(entries.filter(([name, value]) => env[name] !== value && !SET_BY_BASH.test(name))),
    env,
  );
  return {
    ...layer,
    pathFirst: [...added.pathFirst, ...(layer.pathFirst ?? [])],
    pathLast: added.pathLast,
    variables: { ...layer.variables, ...added.variables },
  };
}
