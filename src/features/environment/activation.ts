import { delimiter, resolve } from 'node:path';
import { findCommand, withFoldersFirst } from '../../lib/system/programs';
import { runProgram } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';
import { expandHome } from '../../lib/text/home-path';
import { type Layer, PROGRAM_TIMEOUT_MS, type Surroundings } from './layer';
import { exportLines } from './script';
import { type LocatedSource, SOURCES } from './sources';
import type { Changes, Preview, ResultingProgram, UsedSource, Variable } from './types';

/** On Windows a PATH may be split by `;` or by `:`, except for the colon after a drive letter. */
const PATH_SEPARATOR = process.platform === 'win32' ? /;|(?<!(?:^|[;:])[a-z]):/i : ':';

const needsRunning = ({ id, layer }: LocatedSource): boolean => SOURCES[id].evaluate?.isNeeded(layer) ?? false;

/** Runs what the sources need, all at once. Only for a project in which the feature is on. */
export function evaluateSources(sources: readonly LocatedSource[], around: Surroundings): Promise<LocatedSource[]> {
  return Promise.all(
    sources.map(async (source) => {
      const { id, folder, layer, because } = source;
      const evaluated = needsRunning(source) && (await SOURCES[id].evaluate?.run(folder, around, layer, because));
      return evaluated ? { ...source, layer: evaluated } : source;
    }),
  );
}

/** `$PATH` is not expanded in the person's variables, so their PATH is taken as folders to put first. */
function ownLayer(own: readonly Variable[], { root, home }: Surroundings): Layer {
  const { PATH: path = '', ...variables } = Object.fromEntries(own.map(({ name, value }) => [name, value]));
  const folders = path.split(PATH_SEPARATOR).filter((folder) => !/^(\$PATH|\$\{PATH\}|%PATH%)?$/.test(folder));
  return {
    pathFirst: folders.map((folder) => resolve(root, expandHome(folder, home))),
    variables,
  };
}

export function combine(sources: readonly LocatedSource[], own: readonly Variable[], around: Surroundings): Changes {
  const layers = [...sources.map(({ layer }) => layer), ownLayer(own, around)];
  return {
    pathFirst: [...new Set([...layers].reverse().flatMap(({ pathFirst = [] }) => pathFirst))],
    pathLast: [...new Set(layers.flatMap(({ pathLast = [] }) => pathLast))],
    variables: Object.fromEntries(layers.flatMap(({ variables = {} }) => Object.entries(variables))),
  };
}

export function describeSource({ id, because, layer: { location, problem } }: LocatedSource): UsedSource {
  return { id, because, location, problem };
}

async function resulting(names: string[], cwd: string, env: Variables, mayRun: boolean): Promise<ResultingProgram> {
  const found = names.map((name) => ({ name, path: findCommand(name, env) })).find(({ path }) => path);
  if (!found?.path) return { name: names[0] ?? '', path: null, version: null };
  const ran = mayRun
    ? await runProgram(found.path, ['--version'], { cwd, env, timeoutMs: PROGRAM_TIMEOUT_MS })
    : undefined;
  const version = ran?.code === 0 ? /\d+\.\d+\S*/.exec(ran.stdout + ran.stderr)?.[0] : undefined;
  return { name: found.name, path: found.path, version: version ?? null };
}

/** What a session that starts in `folder` gets. Unless `mayRun`, no program is run. */
export async function preview(
  folder: string,
  located: readonly LocatedSource[],
  own: readonly Variable[],
  around: Surroundings,
  mayRun: boolean,
): Promise<Preview> {
  const sources = mayRun ? await evaluateSources(located, around) : located;
  const changes = combine(sources, own, around);
  const path = [...changes.pathFirst, around.env.PATH, ...changes.pathLast].join(delimiter);
  const env = withFoldersFirst({ ...around.env, PATH: path }, []);
  return {
    sources: sources.map(describeSource),
    lines: exportLines(changes).join('\n'),
    notRun: mayRun ? [] : located.filter((source) => needsRunning(source) && !source.layer.problem).map(({ id }) => id),
    programs: await Promise.all(
      [['python', 'python3'], ['node']].map((names) => resulting(names, folder, env, mayRun)),
    ),
  };
}
