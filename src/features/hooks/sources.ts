import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { managedFiles } from '../../agents/claude/managed-settings';
import { isWithin } from '../../lib/system/folders';
import { readUserFile } from '../../lib/system/user-file';
import { tryJsonObject } from '../../lib/text/json-document';
import { isJsonObject, type JsonObject, stringAt, valueAt } from '../../lib/text/json-value';
import type { Locations } from '../../store/locations';
import { listAt } from './hook-list';
import type { Source } from './types';

const PROJECT_FILES = { 'settings.json': 'project', 'settings.local.json': 'local' } as const;

/** Windows ignores case, and its programs disagree on that of the drive letter. */
const isSamePath = (a: string, b: string): boolean => a.length === b.length && isWithin(a, b);

/** Reads a settings file leniently. The doctor reports its faults. */
function peekJson(path: string): JsonObject {
  try {
    return tryJsonObject(readUserFile(path) ?? '') ?? {};
  } catch {
    return {};
  }
}

/** The user's file, then the folder's two, whether or not they exist. */
export function editableSources({ claude }: Locations, project?: string): Source[] {
  const user: Source = { path: join(claude, 'settings.json'), scope: 'user' };
  const own = project
    ? Object.entries(PROJECT_FILES).map(([name, scope]) => ({ path: join(project, '.claude', name), scope, project }))
    : [];
  return [user, ...own.filter(({ path }) => !isSamePath(path, user.path))];
}

function managedSources(folder?: string): Source[] {
  return managedFiles(folder)
    .filter((path) => existsSync(path))
    .map((path) => ({ path, scope: 'managed' }));
}

function pluginFiles(root: string): string[] {
  const manifest = join(root, '.claude-plugin', 'plugin.json');
  const { hooks } = peekJson(manifest);
  const files = isJsonObject(hooks)
    ? [manifest]
    : [hooks].flat().flatMap((entry) => (typeof entry === 'string' ? resolve(root, entry) : []));
  return [...new Set([join(root, 'hooks', 'hooks.json'), ...files])].filter((path) => existsSync(path));
}

function pluginSources({ claude }: Locations, settings: Source[], project?: string): Source[] {
  const enabled = Object.assign({}, ...settings.map(({ path }) => peekJson(path).enabledPlugins).filter(isJsonObject));
  const installed = peekJson(join(claude, 'plugins', 'installed_plugins.json'));
  const markets = peekJson(join(claude, 'plugins', 'known_marketplaces.json'));
  return Object.keys(enabled).flatMap((name) => {
    const installs = enabled[name] ? listAt(installed, ['plugins', name]) : [];
    const install =
      installs.find((entry) => project && isSamePath(stringAt(entry, 'projectPath') ?? '', project)) ??
      installs.find((entry) => !valueAt(entry, ['projectPath']));
    // A plugin from a marketplace in a local folder runs in place.
    const market = valueAt(markets, [name.slice(name.lastIndexOf('@') + 1), 'source']);
    const folder = stringAt(market, 'source') === 'directory' && stringAt(market, 'path');
    const inPlace = stringAt(install, 'entryDeclarations', 'relativeSource');
    const root = folder && inPlace ? resolve(folder, inPlace) : stringAt(install, 'installPath');
    return root ? pluginFiles(root).map((path): Source => ({ path, scope: 'plugin', plugin: { name, root } })) : [];
  });
}

/** Every file whose hooks apply to a session started in `project`, or to every session. */
export function sourcesFor(locations: Locations, project?: string, managedFolder?: string): Source[] {
  const settings = [...editableSources(locations, project), ...managedSources(managedFolder)];
  return [...settings, ...pluginSources(locations, settings, project)];
}

/** What a file is, told from its path alone. */
export function sourceAt(locations: Locations, path: string): Source {
  const [name, folder, above] = [basename(path), dirname(path), dirname(dirname(path))];
  const editable = editableSources(locations, above).find((source) => isSamePath(source.path, path));
  if (editable) return editable;
  if (name !== 'hooks.json') return { path, scope: 'loose' };
  return {
    path,
    scope: 'plugin',
    ...(basename(folder) === 'hooks' && { plugin: { name: basename(above), root: above } }),
  };
}

/** The variables that the `env` blocks of these files give to every hook. */
export function settingsVariables(sources: Source[]): Record<string, string> {
  const blocks = sources.filter(({ scope }) => scope !== 'plugin').map(({ path }) => peekJson(path).env);
  return Object.fromEntries(
    blocks.filter(isJsonObject).flatMap((block) => Object.entries(block).map(([name, value]) => [name, String(value)])),
  );
}
