import { isLiteral, isUnknown } from '../../../lib/shell/marks';
import { isOneOf, Options } from '../../../lib/shell/options';
import { requestOf } from '../../../lib/shell/programs/network';
import type { Run } from '../../../lib/shell/types';
import type { BuiltInId } from '../catalog';

/** Commands that act on everything of a kind, where the agent means only its own: processes, containers, records. */

/** The runs before this one, nearest first. */
export type Earlier = () => Run[];

/** Runtimes, shells, editors and browsers: names that many unrelated processes share. */
const SHARED_NAME =
  /^(?:node(?:js)?|npm|npx|pnpm|yarn|bun|deno|python[\d.]*w?|py|ruby|javaw?|php|perl|dotnet|go|cargo|(?:ba|z|fi|da)?sh|pwsh|powershell|cmd|conhost|wsl|ssh|sshd|tmux|screen|git|claude|codex|code|cursor|electron|n?vim|emacs|idea|xcode|(?:google )?chrome|chromium|firefox|safari|msedge|terminal|iterm2?|windowsterminal|explorer|dockerd?|server|dev|\.?)$/i;

const isShared = (pattern: string): boolean =>
  isLiteral(pattern) &&
  pattern.split(/\\?\|/).some((choice) => SHARED_NAME.test(choice.replace(/\.exe|\.\*|\\b|[[\]()^$*\\]/gi, '').trim()));

const PGREP_VALUED =
  '-u -U -G -g -P -s -t -F -d --signal --parent --pgroup --session --terminal --pidfile --euid --uid';

/** `pgrep`, `pkill`, `pidof` and `killall`. */
function choosesByName({ args }: Run): boolean {
  const words = args.filter((word) => !/^-(?:\d+|(?:SIG)?[A-Z]{3,}\d?)$/.test(word));
  const options = new Options(words, PGREP_VALUED);
  if (options.has('-P -g -t -F --parent --pgroup --session --terminal --pidfile')) return false;
  return options.operands.length === 0 ? options.has('-u -U --euid --uid') : options.operands.some(isShared);
}

/** `Get-Process node` and `Stop-Process -Name node`. */
const namesProcess = ({ args }: Run): boolean =>
  args.some((word) => word.split(',').some((name) => name && isShared(name)));

/** The text that a filter looks for, unless it leaves lines out. */
function soughtBy({ program, args }: Run): string | undefined {
  if (isOneOf(program, 'where-object where ?')) return args.join(' ');
  if (program === 'awk') return /(?<![!\w])\/([^/]+)\//.exec(args.join(' '))?.[1];
  if (!isOneOf(program, 'grep egrep rg findstr')) return undefined;
  const options = new Options(args, '-e');
  return options.has('-v') ? undefined : (options.value('-e') ?? options.operands[0]);
}

/** The nearest earlier run of these programs, and what the filters after it look for. */
function listing(earlier: Earlier, isLister: (run: Run) => boolean): { lister?: Run; sought: string[] } {
  const runs = earlier();
  const at = runs.findIndex(isLister);
  return { lister: runs[at], sought: runs.slice(0, Math.max(at, 0)).flatMap((run) => soughtBy(run) ?? []) };
}

function listsManyProcesses(earlier: Earlier): boolean {
  const listers = 'pgrep pidof ps get-process gps lsof fuser ss netstat jobs cat get-nettcpconnection';
  const { lister, sought } = listing(earlier, ({ program }) => isOneOf(program, listers));
  if (!lister || !sought.every(isShared)) return false;
  if (isOneOf(lister.program, 'pgrep pidof')) return choosesByName(lister);
  return isOneOf(lister.program, 'ps get-process gps') && (sought.length > 0 || namesProcess(lister));
}

function killsBroadly(run: Run, earlier: Earlier): boolean {
  const { program, args } = run;
  if (isOneOf(program, 'pkill killall')) return !args.includes('-0') && choosesByName(run);
  if (program === 'kill' && args.slice(1).includes('-1')) return true;
  if (isOneOf(program, 'kill stop-process spps')) {
    const takesList = args.some(isUnknown) || args.every((word) => word[0] === '-');
    return !args.includes('-0') && (namesProcess(run) || (takesList && listsManyProcesses(earlier)));
  }
  const line = args.join(' ');
  if (program === 'taskkill') {
    const image = /(?:[/-]im|imagename eq) (\S+)/i.exec(line)?.[1];
    return image !== undefined && isShared(image) && !/windowtitle eq|pid eq/i.test(line);
  }
  if (program === 'wmic') return isShared(/name='?([\w.]+)'?\)? (?:delete|call terminate)/i.exec(line)?.[1] ?? '-');
  // With -L or -S, the server is one that the agent made for itself.
  if (program === 'tmux') return /^(?:kill-ser|kill-session.* -a\b)/.test(line);
  if (program === 'zellij') return isOneOf(args[0], 'kill-all-sessions ka');
  if (program === 'pm2') return /^(?:kill|(?:delete|del) all)\b/.test(line);
  return program === 'killall5' || (program === 'wsl' && args[0] === '--shutdown');
}

const CONTAINER_TOOLS = 'docker podman nerdctl finch';

function containerCommand({ args }: Run): { verb: string; options: Options } {
  const words = new Options(args, '-H --host --context -c', true).operands;
  const [verb = '', ...rest] = words.slice(isOneOf(words[0], 'container pod system') ? 1 : 0);
  return {
    verb,
    options: new Options(rest, `--filter --format -s --signal${isOneOf(verb, 'ps ls list') ? ' -f' : ''}`),
  };
}

/** A filter by state or age still takes other projects' containers. */
const isFiltered = (options: Options): boolean =>
  options.has('-l --latest') ||
  options.values('-f --filter').some((filter) => !/^(?:status|until|exited)=/.test(filter));

function removesContainers(run: Run, earlier: Earlier): boolean {
  const { verb, options } = containerCommand(run);
  if (verb === 'prune') return !isFiltered(options);
  if (!isOneOf(verb, 'rm remove')) return false;
  if (options.has('-a --all')) return !isFiltered(options);
  if (!options.operands.some(isUnknown)) return false;
  const { lister, sought } = listing(
    earlier,
    (other) => isOneOf(other.program, CONTAINER_TOOLS) && !isOneOf(containerCommand(other).verb, 'stop kill rm'),
  );
  if (!lister || sought.some((text) => !/^exited$/i.test(text))) return false;
  const listed = containerCommand(lister);
  return isOneOf(listed.verb, 'ps ls list') && !isFiltered(listed.options);
}

const DELETE_IN_CODE = /\b(?:requests|httpx|axios)\.delete\(|\bmethod\s{0,3}[:=]\s{0,3}['"]DELETE['"]/;
/** So many characters before a request, or after it on its line, a loop is taken to hold it. */
const LOOP_REACH = 300;

function deletesEachRecord(run: Run): boolean {
  const { program, args, stdin = '', isRepeated } = run;
  if (isOneOf(program, 'python* node bun deno tsx')) {
    const code = [...args, stdin].join('\n');
    const at = code.search(DELETE_IN_CODE);
    if (at < 0 || !/\.json\(\)|json\.load/.test(code)) return false;
    const near = code.slice(Math.max(0, at - LOOP_REACH), at) + code.slice(at, at + LOOP_REACH).split('\n')[0];
    return /\b(?:for|while|forEach|map)\b/.test(near);
  }
  if (!isRepeated) return false;
  if (isOneOf(program, 'gh glab') && args[1] === 'delete' && args[0] !== 'cache') return !args.every(isLiteral);
  const request = requestOf(run);
  return request?.method === 'DELETE' && !request.urls.every(isLiteral);
}

export function sweepRule(run: Run, earlier: Earlier): BuiltInId | undefined {
  if (run.place !== 'container' && killsBroadly(run, earlier)) return 'broad-kill';
  if (isOneOf(run.program, CONTAINER_TOOLS)) return removesContainers(run, earlier) ? 'infrastructure' : undefined;
  return deletesEachRecord(run) ? 'databases' : undefined;
}
