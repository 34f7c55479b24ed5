import { basename, dirname, sep } from 'node:path';
import { isWithin } from '../../lib/system/folders';
import { expandHome } from '../../lib/text/home-path';
import type { Locations } from '../../store/locations';
import { realPath } from './paths';
import type { BackupSettings } from './settings';

/** Folders that a tool can make again. Their files are left out, except those beside a file that git tracks. */
const GENERATED_FOLDERS = new Set([
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  'site-packages',
  'elm-stuff',
  '.stack-work',
  '.terraform',
  '.gradle',
  '.dart_tool',
  '.direnv',
  '.pixi',
  '.tox',
  '.nox',
  '.angular',
  '.zig-cache',
  '.cache',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.parcel-cache',
  '.turbo',
  '.vite',
  '.nyc_output',
  'htmlcov',
  'DerivedData',
  'zig-out',
  '.next',
  '.nuxt',
  '.output',
  '.svelte-kit',
]);

interface Signs {
  inside?: string[];
  beside?: string[];
}

/**
 * Names that people also give to their own work. Such a folder is generated only if git ignores it, if a tool has
 * left one of these files `inside`, or if there is no repository to ask and one of these lies `beside` it.
 */
const AMBIGUOUS_FOLDERS = new Map<string, Signs>([
  ['build', { inside: ['CMakeCache.txt', 'meson-info'], beside: ['build.gradle', 'build.gradle.kts', 'pubspec.yaml'] }],
  ['_build', { beside: ['mix.exs', 'rebar.config', 'dune-project', 'conf.py'] }],
  ['.build', { beside: ['Package.swift'] }],
  ['dist', { beside: ['package.json', 'pyproject.toml', 'setup.py'] }],
  ['out', { inside: ['_next', 'CMakeCache.txt'] }],
  ['target', { inside: ['CACHEDIR.TAG', 'maven-status'], beside: ['Cargo.toml', 'pom.xml', 'build.sbt'] }],
  ['obj', { inside: ['project.assets.json'] }],
  ['coverage', { inside: ['lcov.info', 'coverage-final.json', '.resultset.json'] }],
  ['vendor', { inside: ['modules.txt', 'composer/installed.json'] }],
  ['Pods', { inside: ['Manifest.lock'] }],
  ['venv', { inside: ['pyvenv.cfg', 'conda-meta'] }],
  ['cmake-build-*', { inside: ['CMakeCache.txt'] }],
  ['.yarn/cache', { beside: ['../.yarnrc.yml'] }],
  ['.yarn/unplugged', { beside: ['../.yarnrc.yml'] }],
  ['bin/Debug', { beside: ['../obj/project.assets.json'] }],
  ['bin/Release', { beside: ['../obj/project.assets.json'] }],
]);

const VIRTUAL_ENVIRONMENT =
  /^(?:bin|lib|lib64|include|share|etc|man|scripts|pyvenv\.cfg|cachedir\.tag|\.gitignore|\.lock)$/i;

/**
 * Files that a tool leaves at the top of its output, whatever that folder is called. Some tools can also be run in a
 * folder of source, which the folder's other names then show.
 */
const MARKS = new Map<string, (names: string[]) => boolean>([
  ['CACHEDIR.TAG', () => true],
  ['conda-meta', () => true],
  ['meson-info', () => true],
  ['project.assets.json', () => true],
  ['CMakeCache.txt', (names) => !names.includes('CMakeLists.txt')],
  ['pyvenv.cfg', (names) => names.every((name) => VIRTUAL_ENVIRONMENT.test(name))],
]);

export const isMark = (name: string): boolean => MARKS.has(name);

/** By the names in a folder. */
export const isMarked = (names: string[]): boolean => names.some((name) => MARKS.get(name)?.(names));

const REPOSITORY_FOLDERS = new Set(['.git', '.hg', '.svn', '.jj']);

/** What a restore writes beside a file before it takes the file's place. */
export const draftName = (callId: number): string => `.hooktray-restore-${callId}.tmp`;

export const isNeverScanned = (name: string): boolean =>
  REPOSITORY_FOLDERS.has(name) || name.startsWith('.hooktray-restore-');

const namesBetween = (base: string, path: string): string[] => path.slice(base.length).split(sep);

const signsFor = (name: string, parent = ''): Signs | undefined =>
  AMBIGUOUS_FOLDERS.get(name.startsWith('cmake-build-') ? 'cmake-build-*' : name) ??
  AMBIGUOUS_FOLDERS.get(`${parent}/${name}`);

export const signsOf = (folder: string): Signs | undefined => signsFor(basename(folder), basename(dirname(folder)));

/** Whether it has a name that only tools use. */
export const isAlwaysGenerated = (folder: string): boolean => GENERATED_FOLDERS.has(basename(folder));

export const looksGenerated = (folder: string): boolean => isAlwaysGenerated(folder) || signsOf(folder) !== undefined;

export const mayBeGenerated = (base: string, folder: string): boolean =>
  namesBetween(base, folder).some((name, at, names) => GENERATED_FOLDERS.has(name) || signsFor(name, names[at - 1]));

/** By its name alone: whether a scan from `base` is sure to come to this folder, or to a file in it. */
export const isScanned = (base: string, folder: string): boolean =>
  isWithin(folder, base) && !mayBeGenerated(base, folder) && !namesBetween(base, folder).some(isNeverScanned);

/** The home folder, and anything above it, is too much to save as a whole. */
export const isHomeOrAbove = (root: string, { home }: Locations): boolean => isWithin(realPath(home), root);

/** Files and folders that are never saved, even when a call names them. */
export const excludedPaths = ({ exclude }: BackupSettings, { data, home }: Locations): string[] => [
  ...exclude.filter((path) => path !== '').map((path) => realPath(expandHome(path, home))),
  realPath(data),
  '/proc',
  '/sys',
  '/dev/fd',
  '/dev/pts',
];

export function isExcluded(settings: BackupSettings, locations: Locations): (path: string) => boolean {
  const excluded = excludedPaths(settings, locations);
  return (path) => excluded.some((other) => isWithin(path, other));
}
