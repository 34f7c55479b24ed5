// Which calls are of one kind, and the rules that may be suggested for them.
import { posix } from 'node:path';
import { MASK, maskSecrets } from '../../../lib/text/secrets';
import { COMMAND_TOOLS, formatRule } from './syntax';
import type { Need, Rule } from './types';
import { excessOf, isWayToRunAnything, withoutLead } from './width';

const MAX_EXACT_LENGTH = 200;
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./~-]+$/u;

/** The words that say what a command does. The first that fits counts, and else the program's name alone. */
const STEMS = [
  /^(?:npm|pnpm|yarn|bun)(?: (?:-w|-C|--filter|--prefix|workspace) \S+)?(?: run)? \w\S*/,
  /^git (?:checkout -b|switch -c)(?= )/,
  /^git(?: -C \S+)? (?:(?:stash|worktree|remote|submodule) )?[a-z][\w-]*/,
  /^(?:gh|aws|gcloud|az|docker (?=compose|container|image|volume|network|system)|uv (?=pip|tool)) ?[a-z][\w-]* [a-z][\w-]*/,
  /^(?:python[\d.]*|py) (?:-m \S+|manage\.py \w+|-c)/,
  /^(?:python[\d.]*|py|node|tsx|ts-node|ruby|perl|php|bash|sh|zsh|go run|deno run) \S+/,
  /^(?:mkdir|touch|cp|mv|rm|rmdir|tee|cat|echo|chmod|kill|pkill|pytest|mypy|eslint|tsc|black|curl|wget)(?= |$)/,
  /^\S+ [a-z][\w:-]*(?= |$)/,
];

/** Without its subcommand, such a program does too many things for one wildcard. */
const NEEDS_SUBCOMMAND =
  /^(?:git|gh|npm|pnpm|yarn|bun|deno|make|just|task|rake|cargo|go|docker|podman|kubectl|helm|terraform|aws|gcloud|az|uv|poetry|pip3?|gem|bundle|composer|dotnet|mvnw?|gradlew?|brew|apt(?:-get)?|systemctl|tmux|claude)$|^(?:npm|pnpm|yarn|bun) run$|^docker compose$/;

/** With other arguments these destroy, publish, fetch code or reach another machine, so they get no wildcard. */
const EXACT_ONLY = [
  /^(?:rm|dd|shred|truncate|chmod|chown|kill|pkill|killall|curl|wget|scp|rsync|nc|awk|sed|find|tar|open|export)\b/,
  /^(?:gh api|psql|mysql|sqlite3|mongosh|redis-cli|dropdb)\b/,
  /^git(?: -C \S+)? (?:push|reset|clean|checkout$|restore|rebase|config|branch|tag|stash$|bisect|submodule|clone)/,
  /^(?!git )\S+ (?:.* )?(?:i|install|add|get$(?<=^go get)|create$(?<!^gh .*)|init|pip|api|merge|apply|rm|prune|down)$/,
  /[ :-](?:publish|deploy|release|push|delete|destroy|drop|remove|reset)\b/,
];

const isCommand = ({ tool }: Need): boolean => COMMAND_TOOLS.includes(tool);
const isPath = ({ tool }: Need): boolean => tool === 'Read' || tool === 'Edit';
const piecesOf = (need: Need): string[] => need.text.split(isPath(need) ? '/' : /\s+/);

function commandStem(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const rest = withoutLead(`${line} `).trimEnd();
  const stem = STEMS.map((pattern) => pattern.exec(rest)?.[0]).find(Boolean) ?? rest.split(' ')[0] ?? '';
  return line.slice(0, line.length - rest.length) + stem;
}

/** In the project, its top folder. Elsewhere, the file's own folder. */
function pathStem(text: string): string {
  const folder = /^\/[^/]/.test(text) ? text.split('/', 2).join('/') : posix.dirname(text);
  return /^(?:~|\/*)$/.test(folder) ? text : folder;
}

/** What the calls of one kind start with. */
export const stemOf = (need: Need): string =>
  isCommand(need) ? commandStem(need.text) : isPath(need) ? pathStem(need.text) : need.text;

export const runsAnything = (need: Need): boolean => isCommand(need) && isWayToRunAnything(need.text);

function offered(rule: Rule): string | undefined {
  const text = rule.content ?? '';
  const isPrivate = text.includes(MASK) || maskSecrets(text.replace(/ \*$/, '')) !== text.replace(/ \*$/, '');
  return isPrivate || excessOf(rule) || text.length > MAX_EXACT_LENGTH ? undefined : formatRule(rule);
}

/** The rule for just this, unless it cannot be written or should not be. */
export function exactRule(need: Need): string | undefined {
  const { tool, text } = need;
  if (tool === 'WebFetch') return offered({ tool, content: `domain:${text}` });
  if (text === '') return offered({ tool });
  return runsAnything(need) || (isPath(need) ? /[*?[\]\\]|\/$/ : /[*\n]/).test(text)
    ? undefined
    : offered({ tool, content: text });
}

/** The rule for all that starts like this, unless that would be too much. `start` is a stem or longer. */
export function wildcardRule(need: Need, start: string = stemOf(need)): string | undefined {
  const { tool, text } = need;
  if (isPath(need)) {
    // Hidden folders of the home hold keys, and a folder at the top of the disk holds other people's files.
    const isOpen = start === text || /^~\/\.|^\/\/(?!tmp$)[^/]*$|[*?[\]\\]/.test(start);
    return isOpen ? undefined : offered({ tool, content: `${start}/**` });
  }
  if (!isCommand(need) || runsAnything(need) || !start.split(' ').every((word) => PLAIN_WORD.test(word)))
    return undefined;
  const stem = withoutLead(`${stemOf(need)} `).trimEnd();
  if (NEEDS_SUBCOMMAND.test(stem) || EXACT_ONLY.some((pattern) => pattern.test(stem))) return undefined;
  return offered({ tool, content: `${start} *` });
}

/** The narrowest single rule for all of these, which are of one kind. */
export function ruleForAll(needs: Need[]): string | undefined {
  const [first] = needs;
  if (!first) return undefined;
  const exact = needs.every(({ text }) => text === first.text) ? exactRule(first) : undefined;
  if (exact) return exact;
  const all = needs.map((need) => (isPath(need) ? piecesOf(need).slice(0, -1) : piecesOf(need)));
  const [pieces = []] = all;
  const isUsable = (piece: string): boolean => (isPath(first) ? !/[*?[\]\\]/.test(piece) : PLAIN_WORD.test(piece));
  const end = pieces.findIndex((piece, at) => !isUsable(piece) || all.some((other) => other[at] !== piece));
  const start = pieces.slice(0, end < 0 ? undefined : end).join(isPath(first) ? '/' : ' ');
  return start.length < stemOf(first).length ? undefined : wildcardRule(first, start);
}

/** The stem with the next word or folder, for telling calls of one kind apart. */
export function branchOf(need: Need): string {
  const depth = piecesOf({ ...need, text: stemOf(need) }).length;
  return piecesOf(need)
    .slice(0, depth + 1)
    .join(' ');
}
