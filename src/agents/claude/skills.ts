import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { ShellAction, ToolCall } from '../../core/event';
import { withSlashes } from '../../lib/shell/paths';
import { foldersUp } from '../../lib/system/folders';
import { isJsonObject, stringAt, valueAt } from '../../lib/text/json-value';

/**
 * A skill runs its !`commands` as it loads, with no PreToolUse of their own. The event that the client has for them
 * cannot be connected, since a client that does not know an event's name warns at every start or skips the settings
 * file. So they are read from the skill's file when Claude calls the Skill tool.
 */

const COMMANDS = /(?<=^|\s)!`([^`]+)`|```!\s([^`]*(?:`(?!``)[^`]*)*)```/g;
const PLACEHOLDERS = /\$ARGUMENTS\[(\d+)\]|\$(\d+)|\$ARGUMENTS\b|\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}|\$(\w+)/g;

interface Skill {
  file: string;
  text: string;
  /** The folder that holds `skills` or `commands`. */
  base: string;
}

async function textOf(file: string): Promise<string> {
  const isFile = (await stat(file).catch(() => undefined))?.isFile();
  return isFile ? (await readFile(file, 'utf8')).replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') : '';
}

function field(text: string, name: string): string | undefined {
  const frontMatter = text.startsWith('---') ? text.slice(0, text.indexOf('\n---')) : '';
  return new RegExp(`^${name}: *["']?([^"'\\n]*)`, 'm').exec(frontMatter)?.[1]?.trim();
}

/** A skill answers to its folder's name and to its `name`. A command in a subfolder is `folder:name`. */
async function skillsIn(base: string, name: string): Promise<Skill[]> {
  const folders = await readdir(join(base, 'skills')).catch(() => []);
  const command = `${join(base, 'commands', ...name.split(':'))}.md`;
  const skills: Skill[] = [];
  for (const file of [command, ...folders.map((folder) => join(base, 'skills', folder, 'SKILL.md'))]) {
    const text = await textOf(file);
    if (file === command || basename(dirname(file)) === name || field(text, 'name') === name)
      skills.push({ file, text, base });
  }
  return skills;
}

const jsonOf = (file: string): Promise<unknown> =>
  textOf(file)
    .then(JSON.parse)
    .catch(() => undefined);

async function pluginFolders(claude: string, plugin: string): Promise<string[]> {
  const installed = valueAt(await jsonOf(join(claude, 'plugins', 'installed_plugins.json')), ['plugins']);
  const markets = await jsonOf(join(claude, 'plugins', 'known_marketplaces.json'));
  return Object.entries(isJsonObject(installed) ? installed : {}).flatMap(([id, installs]) => {
    if (!id.startsWith(`${plugin}@`)) return [];
    // A plugin from a marketplace in a local folder runs in place.
    const market = valueAt(markets, [id.slice(plugin.length + 1), 'source']);
    const folder = stringAt(market, 'source') === 'directory' && stringAt(market, 'path');
    return [installs].flat().flatMap((install) => {
      const inPlace = stringAt(install, 'entryDeclarations', 'relativeSource');
      return folder && inPlace ? join(folder, inPlace) : (stringAt(install, 'installPath') ?? []);
    });
  });
}

function commandsOf({ file, text, base }: Skill, args: string): string[] {
  const words = Array.from(
    args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  );
  const names: string[] = field(text, 'arguments')?.match(/\w+/g) ?? [];
  const fill = (found: string, index?: string, position?: string, folder?: string, name?: string): string => {
    if (folder) return withSlashes(folder === 'CLAUDE_SKILL_DIR' ? dirname(file) : base);
    if (name) return names.includes(name) ? (words[names.indexOf(name)] ?? '') : found;
    return (index ?? position) ? (words[Number(index ?? position)] ?? found) : args;
  };
  return Array.from(text.matchAll(COMMANDS), ([, inline, block]) =>
    (inline ?? block ?? '').replace(PLACEHOLDERS, fill),
  );
}

/** What a call of the Skill tool would run. Of skills with one name, all count. */
export async function skillCommands(
  { input }: ToolCall,
  cwd: string,
  root: string,
  claude: string,
): Promise<ShellAction> {
  const name = (stringAt(input, 'skill') ?? '').trim().replace(/^\//, '');
  const [plugin = '', ...inPlugin] = name.split(':');
  const folders = [...foldersUp(cwd, root), root].map((folder) => join(folder, '.claude'));
  const found = await Promise.all([
    ...[...new Set([claude, ...folders])].map((base) => skillsIn(base, name)),
    ...(await pluginFolders(claude, plugin)).map((base) => skillsIn(base, inPlugin.join(':'))),
  ]);
  const skills = found.flat();
  const commands = skills.flatMap((skill) => commandsOf(skill, stringAt(input, 'args') ?? ''));
  if (skills.some(({ text }) => field(text, 'shell') === 'powershell'))
    return { kind: 'shell', dialect: 'powershell', command: commands.join('\n') };
  // Each runs in a shell of its own. The colon keeps a block of comments valid.
  return { kind: 'shell', dialect: 'bash', command: commands.map((command) => `(:\n${command}\n)`).join('\n') };
}
