import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand, programIn } from '../../lib/system/programs';
import { runProgram } from '../../lib/system/run-program';
import { truncate } from '../../lib/text/excerpt';
import { namesIn, readConfigText } from '../../store/project-files';
import { type Layer, PROGRAM_TIMEOUT_MS, problem, type Surroundings } from './layer';
import { fnmFolders, nodeStores, nvmFolders } from './places';

const MAX_ALIAS_DEPTH = 8;
const VERSION = /^v?(\d+(?:\.\d+){0,2})(?:\.x)*$/;
const LTS = /^lts[/-](.+)$/i;
const ANY_VERSION = ['node', 'stable', 'latest', 'current'];

interface Install {
  version: string;
  location: string;
}

/** Newest first. */
function installs(around: Surroundings): Install[] {
  return nodeStores(around)
    .flatMap(({ store, inner = '' }) =>
      namesIn(store)
        .filter((name) => /^v?\d+\.\d+\.\d+$/.test(name))
        .map((name) => ({ version: name.replace('v', ''), location: join(store, name, inner) })),
    )
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
}

/** The first word of a .nvmrc that is neither a comment nor a `key=value` setting. */
function requestedVersion(file: string): string {
  const lines = readConfigText(file).split('\n');
  return lines.map((line) => line.replace(/#.*/, '').trim()).find((line) => line !== '' && !line.includes('=')) ?? '';
}

function satisfies(version: string, request: string): boolean {
  const wanted = VERSION.exec(request)?.[1];
  return wanted !== undefined && `${version.replace(/^v/, '')}.`.startsWith(`${wanted}.`);
}

const headerOf = ({ location }: Install): string => join(location, 'include/node/node_version.h');

/** A Node install records its LTS code name in a header, so no list of the names is kept here. */
const ltsName = (install: Install): string | undefined =>
  /NODE_VERSION_LTS_CODENAME "(\w+)"/.exec(readConfigText(headerOf(install)))?.[1];

function isLts(name: string | undefined, request: string): boolean {
  const wanted = LTS.exec(request)?.[1]?.toLowerCase();
  return !!name && !!wanted && ['*', 'latest', name.toLowerCase()].includes(wanted);
}

function locationFor(request: string, around: Surroundings, depth = 0): string | undefined {
  const first = (accepts: (install: Install) => unknown): string | undefined =>
    installs(around).find((install) => accepts(install) && binOf(install.location))?.location;
  if (VERSION.test(request)) return first(({ version }) => satisfies(version, request));
  if (ANY_VERSION.includes(request)) return first(() => true);
  if (LTS.test(request)) return first((install) => isLts(ltsName(install), request));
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

/**
 * Runs Node to learn what files cannot tell: first each install that lacks the header with its LTS name, as all do on
 * Windows, then the Node on PATH, which may fit without a version manager.
 */
export async function askEachNode(folder: string, around: Surroundings, layer: Layer, file: string): Promise<Layer> {
  const request = requestedVersion(file);
  const fits = async (node: string | undefined): Promise<boolean> => {
    if (!node) return false;
    const args = ['-p', "[process.version, process.release.lts].join(' ')"];
    const { stdout } = await runProgram(node, args, { cwd: folder, env: around.env, timeoutMs: PROGRAM_TIMEOUT_MS });
    const [version = '', lts] = stdout.trim().split(' ');
    return version !== '' && (satisfies(version, request) || ANY_VERSION.includes(request) || isLts(lts, request));
  };
  for (const { location } of installs(around).filter((each) => LTS.test(request) && !existsSync(headerOf(each)))) {
    const bin = binOf(location);
    if (bin && (await fits(programIn([bin], 'node')))) return { location, pathFirst: [bin] };
  }
  const onPath = findCommand('node', around.env);
  return (await fits(onPath)) ? { location: onPath } : layer;
}
