import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUp } from '../../lib/system/folders';
import { type Listing, namesIn, readConfigText } from '../../store/project-files';
import { activationScripts, isCondaEnvironment, locateConda, runActivationScripts } from './conda';
import type { Layer, Surroundings } from './layer';
import { evaluateDirenv, evaluateMise, findManager, locateManager } from './managers';
import { askEachNode, locateNode } from './node-version';
import { isVenv, locatePoetry, locateUv, venvLayer } from './python';
import type { SourceId } from './settings';
import type { DetectedSource } from './types';

interface Source {
  /** Files and folders that show that a project uses it, in order of preference. */
  names: readonly string[];
  holds?(path: string, around: Surroundings): boolean;
  /** Reads files only, so it is safe before the feature is switched on. */
  locate(because: string, around: Surroundings): Layer;
  /** The part of the work that runs a program, and so needs the person's consent. */
  evaluate?: {
    isNeeded(located: Layer): boolean;
    run(folder: string, around: Surroundings, located: Layer, because: string): Promise<Layer>;
  };
}

const isFound = ({ problem }: Layer): boolean => problem === undefined;

export const SOURCES: Record<SourceId, Source> = {
  mise: {
    names: [
      'mise.toml',
      '.mise.toml',
      'mise.local.toml',
      '.mise.local.toml',
      'mise/config.toml',
      '.mise/config.toml',
      '.config/mise.toml',
      '.config/mise/config.toml',
      '.tool-versions',
    ],
    // .tool-versions is also asdf's, whose shims need no activation.
    holds: (path, around) => (path.endsWith('.toml') ? existsSync(path) : findManager('mise', around) !== undefined),
    locate: locateManager('mise'),
    evaluate: { isNeeded: isFound, run: evaluateMise },
  },
  node: {
    names: ['.nvmrc', '.node-version'],
    locate: locateNode,
    evaluate: { isNeeded: (located) => !isFound(located), run: askEachNode },
  },
  uv: { names: ['uv.lock'], locate: locateUv },
  venv: { names: ['.venv', 'venv', 'env', '.env'], holds: isVenv, locate: venvLayer },
  poetry: {
    names: ['poetry.lock', 'pyproject.toml'],
    holds: (path) => path.endsWith('.lock') || /^\[tool\.poetry[\].]|poetry\.core\.masonry/m.test(readConfigText(path)),
    locate: locatePoetry,
  },
  conda: {
    names: ['.conda', '.venv', 'venv', 'env', 'envs', '.env', 'environment.yml', 'environment.yaml'],
    holds: (path) =>
      /\.ya?ml$/.test(path) ? /^(dependencies|channels):/m.test(readConfigText(path)) : isCondaEnvironment(path),
    locate: locateConda,
    evaluate: { isNeeded: (located) => activationScripts(located).length > 0, run: runActivationScripts },
  },
  direnv: { names: ['.envrc'], locate: locateManager('direnv'), evaluate: { isNeeded: isFound, run: evaluateDirenv } },
};

/** One source of each group applies. A later group outranks an earlier one. */
const GROUPS: readonly (readonly SourceId[])[] = [['mise'], ['node'], ['uv', 'venv', 'poetry', 'conda'], ['direnv']];

export interface LocatedSource extends DetectedSource {
  /** The folder that has the marker. */
  folder: string;
  layer: Layer;
}

/** Where one folder has markers of several sources in a group, the first that is installed wins. */
function locateIn(
  { folder, names }: Listing,
  group: readonly SourceId[],
  around: Surroundings,
): LocatedSource | undefined {
  let notInstalled: LocatedSource | undefined;
  for (const id of group) {
    const source = SOURCES[id];
    const because = source.names
      .filter((name) => names.includes(name.replace(/\/.*/, '')))
      .map((name) => join(folder, name))
      .find((path) => source.holds?.(path, around) ?? true);
    if (!because) continue;
    const located = { id, because, folder, layer: source.locate(because, around) };
    if (isFound(located.layer)) return located;
    notInstalled ??= located;
  }
  return notInstalled;
}

/** What applies in a folder: for each group, the nearest marker on the way up to the root. */
export function locateSources(folder: string, around: Surroundings, off: readonly SourceId[]): LocatedSource[] {
  const listings = foldersUp(folder, around.root).map((each) => ({ folder: each, names: namesIn(each) }));
  return GROUPS.flatMap((group) => {
    const wanted = group.filter((id) => !off.includes(id));
    for (const listing of listings) {
      const located = locateIn(listing, wanted, around);
      if (located) return located;
    }
    return [];
  });
}

/** The sources whose markers are in this very folder. */
export function sourcesIn(listing: Listing, around: Surroundings): LocatedSource[] {
  return GROUPS.flatMap((group) => locateIn(listing, group, around) ?? []);
}
