import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, programIn, runProgram } from '../../store/programs';
import { namesIn, readConfigText } from '../../store/project-files';
import { truncate } from '../../text/excerpt';
import { type Layer, PROGRAM_TIMEOUT_MS, problem, type Surroundings } from './layer';

const MAX_ALIAS_DEPTH = 8;
const VERSION = /^v?(\d+(?:\.\d+){0,2})(?:\.x)*$/;
const ANY_VERSION = ['node', 'stable', 'latest', 'current'];

interface Install {
  version: string;
  location: string;
}

const nvmFolders = ({ home, env }: Surroundings): string[] =>
  env.NVM_DIR ? [env.NVM_DIR] : [join(home, '.nvm'), join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'nvm')];

const dataFolder = ({ home, env }: Surroundings): string => env.XDG_DATA_HOME ?? join(home, '.local/share');

function fnmFolders(around: Surroundings): string[] {
  const inHome = ['.fnm', 'Library/Application Support/fnm', 'AppData/Roaming/fnm'].map((each) =>
    join(around.home, each),
  );
  return around.env.FNM_DIR ? [around.env.FNM_DIR] : [join(dataFolder(around), 'fnm'), ...inHome];
}

/** Newest first. */
function installs(around: Surroundings): Install[] {
  const stores = [
    ...nvmFolders(around).map((folder) => [join(folder, 'versions/node'), '']),
    ...fnmFolders(around).map((folder) => [join(folder, 'node-versions'), 'installation']),
    [join(around.env.MISE_DATA_DIR ?? join(dataFolder(around), 'mise'), 'installs/node'), ''],
  ];
  return stores
    .flatMap(([store = '', inner = '']) =>
      namesIn(store)
        .filter((name) => /^v?\d+\.\d+\.\d+$/.test(name))
        .map((name) => ({ version: name.replace('v', ''), location: join(store, name, inner) })),
    )
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
}

/** The first word of a .nvmrc that is neither a comment nor a `key=value` setting. */
export function requestedVersion(file: string): string {
  const lines = readConfigText(file).split('\n');
  return lines.map((line) => line.replace(/#.*/, '').trim()).find((line) => line !== '' && !line.includes('=')) ?? '';
}

export function satisfies(version: string, request: string): boolean {
  const wanted = VERSION.exec(request)?.[1];
  return wanted !== undefined && `${version.replace(/^v/, '')}.`.startsWith(`${wanted}.`);
}

/** Every release of Node carries its own code name, so no list of them can go out of date. */
function ltsName({ location }: Install): string | undefined {
  return /NODE_VERSION_LTS_CODENAME "(\w+)"/.exec(readConfigText(join(location, 'include/node/node_version.h')))?.[1];
}

function locationFor(request: string, around: Surroundings, depth = 0): string | undefined {
  const first = (accepts: (install: Install) => unknown): string | undefined =>
    installs(around).find((install) => accepts(install) && binOf(install.location))?.location;
  if (VERSION.test(request)) return first(({ version }) => satisfies(version, request));
  if (ANY_VERSION.includes(request)) return first(() => true);
  const lts = /^lts[/-](.+)$/i.exec(request)?.[1]?.toLowerCase();
  if (lts)
    return first((install) =>
      ['*', 'latest'].includes(lts) ? ltsName(install) : ltsName(install)?.toLowerCase() === lts,
    );
  if (!/^\w[\w.-]*$/.test(request) || depth === MAX_ALIAS_DEPTH) return undefined;
  const target = nvmFolders(around)
    .map((folder) => requestedVersion(join(folder, 'alias', request)))
    .find(Boolean);
  const link = fnmFolders(around)
    .map((folder) => join(folder, 'aliases', request))
    .find(existsSync);
  return target ? locationFor(target, around, depth + 1) : link && realpathSync(link);
}

const binOf = (location: string): string | undefined =>
  [join(location, 'bin'), location].find((folder) => programIn([folder], 'node'));

export function locateNode(file: string, around: Surroundings): Layer {
  const request = requestedVersion(file);
  if (request === 'system') return {};
  if (request === '') return problem(`${file} names no Node version.`, `${file} 没有指定 Node 版本。`);
  const location = locationFor(request, around);
  const bin = location && binOf(location);
  if (bin) return { location, pathFirst: [bin] };
  const shown = truncate(request, 40);
  return problem(
    `Node ${shown}, which ${file} asks for, is not installed. Run "nvm install" or "fnm install" in that folder.`,
    `${file} 要求的 Node ${shown} 尚未安装。请在该文件夹中运行“nvm install”或“fnm install”。`,
  );
}

/** No version manager is needed if the Node on PATH is the one asked for. */
export async function acceptSystemNode(
  folder: string,
  { env }: Surroundings,
  layer: Layer,
  file: string,
): Promise<Layer> {
  const node = findProgram('node', env);
  if (!node) return layer;
  const args = ['-p', 'process.version + " " + process.release.lts'];
  const { stdout } = await runProgram(node, args, { cwd: folder, env, timeoutMs: PROGRAM_TIMEOUT_MS });
  const [version = '', lts = 'undefined'] = stdout.trim().split(' ');
  const request = requestedVersion(file).toLowerCase();
  const names = [...ANY_VERSION, ...(lts === 'undefined' ? [] : ['lts/*', `lts/${lts.toLowerCase()}`])];
  return version && (satisfies(version, request) || names.includes(request)) ? { location: node } : layer;
}
