import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUp } from '../../lib/system/folders';
import { findCommand, findProgram, programIn } from '../../lib/system/programs';
import type { Variables } from '../../lib/system/variables';
import { dependsOn } from './markers';

function packageAbove(folder: string, name: string): string | undefined {
  const found = foldersUp(folder)
    .map((each) => join(each, 'node_modules', name))
    .find((each) => existsSync(join(each, 'package.json')));
  return found && realpathSync(found);
}

/**
 * The folder of the package that Node would load from `folder`. A global copy stands in only if the project names no
 * version of its own.
 */
export function findPackage(name: string, program: string, folder: string, env: Variables): string | undefined {
  const own = packageAbove(folder, name);
  if (own || declares(folder, name)) return own;
  // Its launcher is a link into the package, or on Windows a batch file beside node_modules.
  const global = findCommand(program, env);
  return global && packageAbove(dirname(realpathSync(global)), name);
}

const declares = (folder: string, name: string): boolean =>
  foldersUp(folder).some((each) => dependsOn(name)(join(each, 'package.json')));

/** Biome's own launcher starts Node only to find this binary. */
export function findBiome(folder: string, env: Variables): string | undefined {
  const launcher = findPackage('@biomejs/biome', 'biome', folder, env);
  if (!launcher) return declares(folder, '@biomejs/biome') ? undefined : findCommand('biome', env);
  // The project's Node may be of the other architecture, under Rosetta or Windows' emulation.
  const builds = [process.arch, process.arch === 'x64' ? 'arm64' : 'x64']
    .map((arch) => `@biomejs/cli-${process.platform}-${arch}`)
    .flatMap((build) => (existsSync('/etc/alpine-release') ? [`${build}-musl`] : [build, `${build}-musl`]));
  return programIn(
    builds.flatMap((build) => packageAbove(launcher, build) ?? []),
    'biome',
  );
}

/** The project's Node, or else the one that Hooktray runs on. */
export function nodeFor(env: Variables): { program: string; env: Variables } {
  return { program: findProgram('node', env) ?? process.execPath, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
}
