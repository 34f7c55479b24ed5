import { isLiteral, markWildcards, spell } from '../../lib/shell/marks';
import { isOneOf, Options } from '../../lib/shell/options';
import { baseName, childOf, parentOf, resolvePath } from '../../lib/shell/paths';
import type { Run } from '../../lib/shell/types';
import { matchesText } from '../../lib/shell/wildcard';
import { isJsonObject, type JsonObject } from '../../lib/text/json-value';
import { quoteForShell } from '../../lib/text/quote';
import type { Disk } from './disk';

export interface PackageScript {
  name: string;
  /** With the arguments that it is given. */
  command: string;
  folder: string;
}

export const SCRIPT_RUNNERS = 'npm pnpm yarn bun run-s run-p npm-run-all';

const MAX_MANIFEST_BYTES = 2 ** 20;
const FOLDER_OPTIONS = '--prefix -C --dir --cwd';
/** The managers' own commands, which win over a script of the same name. */
const OWN_COMMANDS = 'install i ci add remove rm update up exec dlx x init create publish pack link why audit ls list';

function manifestIn(folder: string, disk: Disk): JsonObject | undefined {
  const text = disk.text(childOf(folder, 'package.json'), MAX_MANIFEST_BYTES);
  try {
    const manifest: unknown = text && JSON.parse(text.replace(/^\uFEFF/, ''));
    return isJsonObject(manifest) ? manifest : undefined;
  } catch {
    // The package manager cannot read it either.
    return undefined;
  }
}

function nearest(start: string, isFound: (folder: string) => boolean): string | undefined {
  for (let folder = start; folder !== parentOf(folder); folder = parentOf(folder)) if (isFound(folder)) return folder;
  return undefined;
}

function workspacePatterns(folder: string, disk: Disk): string[] {
  const yaml = disk.text(childOf(folder, 'pnpm-workspace.yaml'), MAX_MANIFEST_BYTES);
  if (yaml) return Array.from(yaml.matchAll(/^\s*- ["']?([^"'\s#!]+)/gm), ([, pattern]) => pattern as string);
  const { workspaces } = manifestIn(folder, disk) ?? {};
  const patterns = isJsonObject(workspaces) ? workspaces.packages : workspaces;
  return Array.isArray(patterns) ? patterns.filter((pattern) => typeof pattern === 'string') : [];
}

/** The packages of a workspace that any of the names or folders choose. */
async function chosenPackages(cwd: string, choices: readonly string[], disk: Disk): Promise<string[]> {
  const top = nearest(cwd, (folder) => workspacePatterns(folder, disk).length > 0);
  if (top === undefined) return [];
  const patterns = workspacePatterns(top, disk).map((pattern) => markWildcards(pattern.replace('**', '*')));
  const folders = await Promise.all(patterns.map((pattern) => disk.expand(resolvePath(top, pattern))));
  return folders.flat().filter((folder) => {
    const name = String(manifestIn(folder, disk)?.name);
    return choices
      .map((choice) => markWildcards(spell(choice).replace(/^\.{3}|\.{3}$/g, '')))
      .some(
        (choice) =>
          matchesText(choice, name) ||
          matchesText(choice, baseName(name)) ||
          matchesText(resolvePath(top, choice), folder),
      );
  });
}

interface Request {
  names: string[];
  args: string[];
  cwd: string;
  /** Names or folders of a workspace's packages. */
  packages: string[];
}

function requestOf({ program, args, cwd }: Run): Request | undefined {
  if (isOneOf(program, 'run-s run-p npm-run-all'))
    return { names: new Options(args).operands, args: [], cwd, packages: [] };
  const isNpm = program === 'npm';
  const choosing = isNpm ? '-w --workspace' : '-F --filter';
  const valued = `${FOLDER_OPTIONS} ${choosing}`;
  // npm takes options anywhere before `--`. The others give the script all that follows its name.
  const given = [new Options(args, valued, !isNpm)];
  let words = given[0]?.operands ?? [];
  const packages = words[0] === 'workspace' ? words.slice(1, 2) : [];
  words = words.slice(2 * packages.length);
  if (isOneOf(words[0], 'run run-script')) {
    given.push(new Options(words.slice(1), valued, true));
    words = given[1]?.operands ?? [];
  } else if (isNpm ? !isOneOf(words[0], 'start stop restart test') : isOneOf(words[0], OWN_COMMANDS)) return undefined;
  const values = (names: string): string[] => given.flatMap((options) => options.values(names));
  const takesAll = given.some((options) => options.has('-r --recursive --workspaces')) || args.includes('-ws');
  packages.push(...values(choosing));
  return {
    names: words.slice(0, 1),
    args: words.slice(1).filter((word) => word !== '--'),
    cwd: values(FOLDER_OPTIONS).reduce(resolvePath, cwd),
    packages: takesAll && packages.length === 0 ? ['*'] : packages,
  };
}

/** The scripts of a package.json that npm, pnpm, Yarn or Bun would run, with their `pre` and `post` scripts. */
export async function packageScripts(run: Run, disk: Disk): Promise<PackageScript[]> {
  const request = run.place === 'here' ? requestOf(run) : undefined;
  if (!request || !isLiteral(request.cwd)) return [];
  const folders =
    request.packages.length > 0
      ? await chosenPackages(request.cwd, request.packages, disk)
      : [nearest(request.cwd, (folder) => disk.exists(childOf(folder, 'package.json'))) ?? []].flat();
  const suffix = request.args
    .map((word) => ` ${/^[\w=:./-]+$/.test(word) ? word : quoteForShell(spell(word))}`)
    .join('');
  return folders.flatMap((folder) => {
    const { scripts } = manifestIn(folder, disk) ?? {};
    if (!isJsonObject(scripts)) return [];
    const isAsked = (name: string): boolean => request.names.some((asked) => matchesText(markWildcards(asked), name));
    return Object.keys(scripts)
      .filter(isAsked)
      .flatMap((asked) =>
        [`pre${asked}`, asked, `post${asked}`].flatMap((name) => {
          const text = scripts[name];
          return typeof text === 'string' ? [{ name, folder, command: name === asked ? text + suffix : text }] : [];
        }),
      );
  });
}
