import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findCommand, findShell, foldersOfPath, withFoldersFirst } from '../../lib/system/programs';
import { realPath } from '../../lib/system/real-path';
import { runProgram } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';
import { isJsonObject, valueAt } from '../../lib/text/json-value';
import { quoteForShell } from '../../lib/text/quote';
import { namesIn, readConfigData, readConfigText } from '../../store/project-files';
import { changesFrom, type Layer, PROGRAM_TIMEOUT_MS, problem, programFailed, type Surroundings } from './layer';
import { condaInstalls } from './places';

const PROGRAM_FOLDERS =
  process.platform === 'win32'
    ? ['.', 'Library/mingw-w64/bin', 'Library/usr/bin', 'Library/bin', 'Scripts', 'bin']
    : ['bin'];
const SET_BY_BASH = /^(_|PWD|OLDPWD|SHLVL)$/;
const PRINT_VARIABLES = 'for __name in $(compgen -e); do printf "%s=%s\\0" "$__name" "${!__name}"; done; printf "\\0"';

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

function placesNamed(name: string, around: Surroundings): string[] {
  const { home, env } = around;
  const conda = env.CONDA_EXE ?? findCommand('conda', env);
  // Homebrew puts a link on PATH.
  const install = conda && dirname(dirname(realPath(conda)));
  const installs = [env.MAMBA_ROOT_PREFIX, install, ...condaInstalls(around)];
  const stores = [
    ...foldersOfPath(env.CONDA_ENVS_PATH),
    ...installs.flatMap((each) => (each ? join(each, 'envs') : [])),
  ];
  const registered = [env.CONDA_PREFIX ?? '', ...readConfigText(join(home, '.conda/environments.txt')).split(/\r?\n/)];
  if (name === 'base') return installs.flatMap((each) => each || []);
  return [...stores.map((store) => join(store, name)), ...registered.filter((each) => basename(each) === name)];
}

/** `because` is the path of an environment inside the project, or of an environment.yml that names one. */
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

const variablesIn = (printed = ''): Variables =>
  Object.fromEntries([...printed.matchAll(/([^\0=]+)=([^\0]*)/g)].map(([, name, value]) => [name, value]));

/** Packages bring scripts that set compilers and data folders. They run once here, and only their effect is kept. */
export async function runActivationScripts(folder: string, around: Surroundings, layer: Layer): Promise<Layer> {
  const env = withFoldersFirst({ ...around.env, ...(layer.variables as Variables) }, layer.pathFirst ?? []);
  const bash = findShell('bash', env);
  if (!bash) return layer;
  const sourcing = activationScripts(layer).map((script) => `. ${quoteForShell(script)}`);
  // Git Bash changes variables as it starts, so the same shell prints them before and after.
  const input = [PRINT_VARIABLES, '{', ...sourcing, '} </dev/null >&2', PRINT_VARIABLES].join('\n');
  const ran = await runProgram(bash, ['--norc', '-s'], { cwd: folder, env, timeoutMs: PROGRAM_TIMEOUT_MS, input });
  const printed = ran.stdout.split('\0\0');
  // A script that calls `exit` ends the shell before the second list.
  if (ran.code !== 0 || printed.length < 3) return { ...layer, ...programFailed('activate.d', ran) };
  const [before, after] = [variablesIn(printed[0]), variablesIn(printed[1])];
  const changed = Object.keys({ ...before, ...after }).filter(
    (name) => before[name] !== after[name] && !SET_BY_BASH.test(name),
  );
  const added = changesFrom(Object.fromEntries(changed.map((name) => [name, after[name] ?? null])), before);
  return {
    ...layer,
    pathFirst: [...added.pathFirst, ...(layer.pathFirst ?? [])],
    pathLast: added.pathLast,
    variables: { ...layer.variables, ...added.variables },
  };
}
