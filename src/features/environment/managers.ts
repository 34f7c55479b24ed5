import { isWithin } from '../../lib/system/folders';
import { findCommand } from '../../lib/system/programs';
import { type RunResult, runProgram } from '../../lib/system/run-program';
import { isJsonObject, stringAt } from '../../lib/text/json-value';
import { changesFrom, type Layer, PROGRAM_TIMEOUT_MS, problem, programFailed, type Surroundings } from './layer';
import { installerFolders } from './places';
import type { Changes } from './types';

export const findManager = (name: string, around: Surroundings): string | undefined =>
  findCommand(name, around.env, installerFolders(around));

export function locateManager(name: string): (because: string, around: Surroundings) => Layer {
  return (because, around) => {
    const location = findManager(name, around);
    if (location) return { location };
    return problem(
      `${because} needs ${name}, which is not on Claude Code's PATH.`,
      `${because} 需要 ${name}，但它不在 Claude Code 的 PATH 中。`,
    );
  };
}

const run = ({ location = '' }: Layer, args: string[], cwd: string, { env }: Surroundings): Promise<RunResult> =>
  runProgram(location, args, { cwd, env, timeoutMs: PROGRAM_TIMEOUT_MS });

function printedObject({ code, stdout }: RunResult): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(stdout || '{}');
    return code === 0 && isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** direnv itself refuses a file that the person has not allowed, and Hooktray never allows one. */
export async function evaluateDirenv(
  folder: string,
  around: Surroundings,
  layer: Layer,
  envrc: string,
): Promise<Layer> {
  const ran = await run(layer, ['export', 'json'], folder, around);
  if (/ is blocked/.test(ran.stderr)) {
    return problem(
      `${envrc} was not loaded, because direnv has not been told to trust it. Read it, then run "direnv allow".`,
      `${envrc} 未被加载，因为 direnv 尚未信任它。请先阅读，再运行“direnv allow”。`,
    );
  }
  const exported = printedObject(ran);
  if (!exported) return programFailed('direnv', ran);
  const own = Object.entries(exported).filter(([name]) => !name.startsWith('DIRENV_'));
  return { ...layer, ...changesFrom(Object.fromEntries(own) as Changes['variables'], around.env) };
}

export async function evaluateMise(folder: string, around: Surroundings, layer: Layer, config: string): Promise<Layer> {
  const [ran, listed] = await Promise.all([
    run(layer, ['env', '--json'], folder, around),
    run(layer, ['ls', '--missing', '--json'], folder, around),
  ]);
  if (ran.code !== 0 && /not trusted/.test(ran.stderr)) {
    return problem(
      `${config} was not loaded, because mise has not been told to trust it. Read it, then run "mise trust".`,
      `${config} 未被加载，因为 mise 尚未信任它。请先阅读，再运行“mise trust”。`,
    );
  }
  const exported = printedObject(ran);
  if (!exported) return programFailed('mise', ran);
  const missing = Object.entries(printedObject(listed) ?? {})
    .flatMap(([tool, versions]) => [versions].flat().map((version) => ({ tool, version })))
    .filter(({ version }) => isWithin(stringAt(version, 'source', 'path') ?? around.home, around.root))
    .map(({ tool, version }) => `${tool} ${stringAt(version, 'version')}`)
    .join(', ');
  return {
    ...layer,
    ...changesFrom(exported as Changes['variables'], around.env),
    ...(missing &&
      problem(
        `Not installed, though ${config} asks for it: ${missing}. Run "mise install" in that folder.`,
        `${config} 要求的 ${missing} 尚未安装。请在该文件夹中运行“mise install”。`,
      )),
  };
}
