import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../../lib/text/json-value';
import { readConfigData, readConfigText } from '../../store/project-files';
import { biomeFormats } from './biome';
import type { ToolId } from './settings';

/** Something in a folder which shows that the project uses a tool there. */
export interface Marker {
  tool: ToolId;
  names: RegExp;
  /** `kind` is that of the file to format, if there is one. */
  holds?(file: string, kind?: string): boolean;
  /** A hint counts only where no folder up to the root has a configuration. */
  isHint?: true;
  /** The marker is as likely to be meant for an editor, so a missing tool is no fault. */
  ifInstalled?: true;
}

const says = (pattern: RegExp) => (file: string) => pattern.test(readConfigText(file));
const hasProgram = (name: string) => (venv: string) =>
  existsSync(join(venv, 'bin', name)) || existsSync(join(venv, 'Scripts', `${name}.exe`));

function hasKey(...paths: string[][]): (file: string) => boolean {
  return (file) => {
    const data = readConfigData(file);
    return paths.some((path) => valueAt(data, path) !== undefined);
  };
}

export const dependsOn = (name: string) => hasKey(['devDependencies', name], ['dependencies', name]);
/** As a line of requirements, a string in a TOML list, or a TOML key. */
const requires = (name: string) =>
  says(new RegExp(`(^|^[^#\\n]*[[,]\\s*["']|^\\s+["'])${name}\\s*([=<>~![]|["']\\s*[,\\]]|["']?$)`, 'm'));
const hasHook = (id: string) => says(new RegExp(`^[ -]*id: *${id}\\b`, 'm'));

const PACKAGE = /^package\.json$/;
const PYPROJECT = /^pyproject\.toml$/;
const REQUIREMENTS = /^(requirements.*|.*-requirements)\.(txt|in)$/;
const PRE_COMMIT = /^\.pre-commit-config\.yaml$/;
const RUFF_TOML = /^\.?ruff\.toml$/;
const VENV = /^\.?venv$/;
const EDITORCONFIG = /^\.editorconfig$/;
const SHFMT_KEYS = /^\s*(shell_variant|binary_next_line|switch_case_indent|space_redirects|function_next_line)\s*=/m;

/** Within one folder the first marker wins. Many projects lint with Ruff and format with Black, hence that order. */
export const MARKERS: readonly Marker[] = [
  { tool: 'biome', names: /^\.?biome\.jsonc?$/, holds: biomeFormats },
  { tool: 'prettier', names: /^(\.prettierrc(\.\w+)?|prettier\.config\.[cm]?[jt]s)$/ },
  { tool: 'prettier', names: PACKAGE, holds: hasKey(['prettier']) },
  { tool: 'prettier', names: /^package\.yaml$/, holds: says(/^prettier:/m) },
  { tool: 'prettier', names: PACKAGE, holds: dependsOn('prettier'), isHint: true },
  { tool: 'prettier', names: /^\.prettierignore$/, isHint: true },
  { tool: 'biome', names: PACKAGE, holds: dependsOn('@biomejs/biome'), isHint: true },

  { tool: 'ruff', names: RUFF_TOML, holds: hasKey(['format']) },
  { tool: 'ruff', names: PYPROJECT, holds: hasKey(['tool', 'ruff', 'format']) },
  { tool: 'ruff', names: PRE_COMMIT, holds: hasHook('ruff-format') },
  { tool: 'black', names: PYPROJECT, holds: says(/^\s*\[tool\.black\]/m) },
  { tool: 'black', names: PRE_COMMIT, holds: hasHook('black') },
  { tool: 'black', names: PYPROJECT, holds: requires('black') },
  { tool: 'black', names: REQUIREMENTS, holds: requires('black') },
  { tool: 'ruff', names: RUFF_TOML },
  { tool: 'ruff', names: PYPROJECT, holds: says(/^\s*\[tool\.ruff[\].]/m) },
  { tool: 'ruff', names: PYPROJECT, holds: requires('ruff'), isHint: true },
  { tool: 'ruff', names: REQUIREMENTS, holds: requires('ruff'), isHint: true },
  { tool: 'black', names: VENV, holds: hasProgram('black'), isHint: true },
  { tool: 'ruff', names: VENV, holds: hasProgram('ruff'), isHint: true },

  { tool: 'gofmt', names: /^go\.(mod|work)$/ },
  { tool: 'rustfmt', names: /^(\.?rustfmt\.toml|Cargo\.toml)$/ },
  { tool: 'clang-format', names: /^[._]clang-format$/ },
  { tool: 'shfmt', names: EDITORCONFIG, holds: says(SHFMT_KEYS) },
  { tool: 'shfmt', names: PRE_COMMIT, holds: hasHook('shfmt') },
  { tool: 'shfmt', names: /^(\.?mise\.toml|\.tool-versions)$/, holds: says(/^shfmt\b/m) },
  { tool: 'shfmt', names: EDITORCONFIG, holds: says(/^\[.*\b(sh|bash|shell)\b.*\]/m), ifInstalled: true },

  { tool: 'eslint', names: /^(eslint\.config\.[cm]?[jt]s|\.eslintrc(\.\w+)?)$/ },
  { tool: 'eslint', names: PACKAGE, holds: hasKey(['eslintConfig']) },
  { tool: 'ruff-check', names: RUFF_TOML },
  { tool: 'ruff-check', names: PYPROJECT, holds: says(/^\s*\[tool\.ruff[\].]/m) },
  { tool: 'ruff-check', names: PRE_COMMIT, holds: hasHook('ruff(?!-format)') },
];

/** The file that is this marker, if the folder has one. */
export function markerFileOf(
  marker: Marker,
  folder: string,
  names: readonly string[],
  kind?: string,
): string | undefined {
  return names
    .filter((name) => marker.names.test(name))
    .map((name) => join(folder, name))
    .find((file) => marker.holds?.(file, kind) ?? true);
}
