import { sep } from 'node:path';
import type { Locations } from '../../store/locations';
import { isWithin, realPath } from './paths';
import type { BackupSettings } from './settings';

/** Folders that a tool can make again. Their files are left out, except those beside a file that git tracks. */
const GENERATED_FOLDERS = new Set([
  ...['node_modules', 'bower_components', '.pnpm-store', '.venv', 'venv', 'site-packages', 'vendor', 'Pods'],
  ...['.terraform', '.gradle', '.dart_tool', '.stack-work', 'elm-stuff', '.direnv', '.pixi', '.tox', '.nox'],
  ...['.cache', '__pycache__', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.parcel-cache', '.turbo', '.vite'],
  ...['.angular', '.zig-cache', '.nyc_output', 'coverage', 'htmlcov', 'DerivedData'],
  ...[
    'dist',
    'build',
    'out',
    'target',
    'obj',
    '_build',
    '.build',
    'zig-out',
    '.next',
    '.nuxt',
    '.output',
    '.svelte-kit',
  ],
]);

const REPOSITORY_FOLDERS = new Set(['.git', '.hg', '.svn', '.jj']);

/** What a restore writes beside a file before it takes the file's place. */
export const draftName = (callId: number): string => `.hooktray-restore-${callId}.tmp`;

export const isNeverScanned = (name: string): boolean =>
  REPOSITORY_FOLDERS.has(name) || name.startsWith('.hooktray-restore-');

const namesBetween = (base: string, path: string): string[] => path.slice(base.length).split(sep);

export const isInGeneratedFolder = (base: string, folder: string): boolean =>
  namesBetween(base, folder).some((name) => GENERATED_FOLDERS.has(name));

/** By its name alone: whether a scan from `base` would come to this folder, or to a file in it. */
export const isScanned = (base: string, folder: string): boolean =>
  isWithin(folder, base) && !isInGeneratedFolder(base, folder) && !namesBetween(base, folder).some(isNeverScanned);

/** The home folder, and anything above it, is too much to save as a whole. */
export const isHomeOrAbove = (root: string, { home }: Locations): boolean => isWithin(realPath(home), root);

/** Files and folders that are never saved, even when a call names them. */
export const excludedPaths = ({ exclude }: BackupSettings, { data }: Locations): string[] => [
  ...exclude.filter((path) => path !== '').map(realPath),
  realPath(data),
  ...['/proc', '/sys', '/dev/fd', '/dev/pts'],
];

export function isExcluded(settings: BackupSettings, locations: Locations): (path: string) => boolean {
  const excluded = excludedPaths(settings, locations);
  return (path) => excluded.some((other) => isWithin(path, other));
}
