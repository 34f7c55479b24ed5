// What the client knows of single programs, as far as it has been observed.
import type { Part, PartWord } from './command-parts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const HARMLESS_VARIABLES = words(
  'NODE_ENV CI NO_COLOR FORCE_COLOR RUST_LOG RUST_BACKTRACE TZ LANG LC_ALL CGO_ENABLED GOOS GOARCH PYTHONUNBUFFERED',
);
const POSSIBLY_HARMLESS_VARIABLE =
  /^(?:GO|LC_|LANG|PYTHON(?!PATH)|PYTEST|ANTHROPIC|TERM|COLOR|CLICOLOR|CHARSET|LS_?COLORS|GREP_|GCC_|TIME_|BLOCK|COLUMNS|LINES|DEBIAN|GIT_TERMINAL|RUST_|NO_)/;

/** Each is matched against the words that are left, joined by spaces. */
const WRAPPERS = [/^timeout \d+[smh]? /, /^nice -n \d+ /, /^stdbuf -[ioe][L0] /, /^(?:time|nice|nohup|command) (?!-)/];
const OTHER_WRAPPERS = words('timeout nice stdbuf time nohup command builtin noglob');

export interface Stripped {
  /** What an allow rule is matched against. */
  words: PartWord[];
  /** The client may strip more than this. */
  isUncertain: boolean;
}

/** Takes off the assignments and wrappers that the client looks through. */
export function strip(part: Part): Stripped {
  let rest = part.words;
  for (const { text } of part.words.slice(0, part.assignments)) {
    const name = text.slice(0, text.indexOf('='));
    if (!HARMLESS_VARIABLES.includes(name) || !/=[\w./:-]+$/.test(text))
      return { words: rest, isUncertain: HARMLESS_VARIABLES.includes(name) || POSSIBLY_HARMLESS_VARIABLE.test(name) };
    rest = rest.slice(1);
  }
  for (;;) {
    const line = rest.map(({ text }) => text).join(' ');
    const wrapper = WRAPPERS.map((pattern) => pattern.exec(line)?.[0]).find(Boolean);
    if (!wrapper) return { words: rest, isUncertain: OTHER_WRAPPERS.includes(rest[0]?.value ?? '') };
    rest = rest.slice(words(wrapper).length);
  }
}

/** Options of these letters or of the `more` forms, and then operands. */
const usage = (letters: string, more = ''): RegExp =>
  new RegExp(`^(?: (?:-[${letters}]+${more && `|${more}`}))*(?: [^-\\s]\\S*)*$`);
const NOTHING = /^$/;

/** The arguments with which a program certainly runs unasked. */
const READ_ONLY = new Map<string, RegExp>(
  Object.entries({
    pwd: NOTHING,
    whoami: NOTHING,
    true: NOTHING,
    false: NOTHING,
    date: /^(?: \+\S+)?$/,
    uname: usage('amrs'),
    sleep: /^ \d+$/,
    which: /^(?: \w[\w.-]*)+$/,
    echo: usage('n'),
    cd: /^ [^-\s]\S*$/,
    ls: usage('1aAlhrRtSdF'),
    cat: usage('n'),
    head: usage('0-9', '-[nc] \\d+'),
    tail: usage('0-9', '-[nc] \\d+'),
    wc: usage('lwc'),
    sort: usage('unr'),
    uniq: /^(?: -[cdu])?$/,
    diff: usage('urq'),
    stat: usage('L'),
    du: usage('sh'),
    df: /^(?: -h)?$/,
    basename: usage('a'),
    dirname: usage('z'),
    grep: usage('rRnilcvwEFoqh', '-[ABC] \\d+'),
    rg: usage('nilcvwF', '-[ABC] \\d+'),
    sed: /^ -n \d+(?:,\d+)?p(?: [^-\s]\S*)?$/,
    find: /^ [^-\s]\S*(?: -(?:type [fd]|maxdepth \d+|i?name \S+))*$/,
    ps: /^ aux$/,
    'git status': usage('sb', '--short|--porcelain'),
    'git diff': usage('w', '--stat|--cached|--staged|--name-only'),
    'git log': usage('0-9', '--oneline|--stat|--graph|-n \\d+'),
    'git show': usage('s', '--stat'),
    'git branch': /^(?: -[arv]| --show-current)?$/,
    'git remote': /^(?: -v)?$/,
    'git rev-parse': /^ (?:HEAD|--show-toplevel)$/,
    'git ls-files': NOTHING,
    'git stash': /^ list$/,
    'git tag': NOTHING,
    'docker ps': /^(?: -a)?$/,
    'docker images': NOTHING,
  }),
);

/** With some arguments these run unasked too. */
const POSSIBLY_READ_ONLY = new Set(
  words(`[ [[ : alias arch base64 cal cksum cmp column comm cut dir egrep expand expr fd fdfind fgrep file fmt fold
  free getconf groups help hexdump history hostname id ifconfig info ip jq locale look lsof man md5sum netstat nl nproc
  numfmt od paste pgrep pr printenv printf pyright readlink realpath rev seq sha1sum sha256sum sha512sum shasum ss
  strings tac test tput tr tree tsort type unexpand uptime xargs xxd`),
);
const WRITING_SUBCOMMAND =
  /^(?:git (?:-C|add|am|apply|checkout|cherry-pick|clean|clone|commit|fetch|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|switch|(?:tag|branch) (?:-[dD] )?\w\S*$|stash(?: (?:push|pop|drop|apply)|$)|worktree (?:add|remove))|docker (?:build|compose|exec|pull|push|restart|rm|rmi|run|start|stop)|sed -i)(?: |$)/;

export function readOnlyness(stripped: PartWord[]): 'yes' | 'maybe' | 'no' {
  const [program = '', ...rest] = stripped.map(({ value }) => value.replace(/\s/g, '_') || '_');
  const hasSubcommands = program === 'git' || program === 'docker';
  const name = hasSubcommands ? `${program} ${rest[0]}` : program;
  const args = rest.slice(hasSubcommands ? 1 : 0).map((word) => ` ${word}`);
  const isPlain = stripped.every(({ isLiteral, text }) =>
    program === 'echo' ? isLiteral || text === '$HOME' : isLiteral && !/[$`]/.test(text),
  );
  if (isPlain && READ_ONLY.get(name)?.test(args.join(''))) return 'yes';
  if (WRITING_SUBCOMMAND.test([program, ...rest].join(' '))) return 'no';
  const asksVersion = rest.length === 1 && /^--?(?:v|V|version|h|help)$/.test(rest[0] ?? '');
  return hasSubcommands || asksVersion || READ_ONLY.has(name) || POSSIBLY_READ_ONLY.has(name) ? 'maybe' : 'no';
}

export interface FileProgram {
  writes?: true;
  /** How many operands come before its paths. */
  skips?: number;
  /** The arguments with which the remaining operands are certainly paths. */
  plain: RegExp;
}

const reader = (name: string, skips?: number): [string, FileProgram] => [
  name,
  { skips, plain: READ_ONLY.get(name) as RegExp },
];

/** The client checks the paths that these are given, even where a rule allows the command. */
export const FILE_PROGRAMS = new Map<string, FileProgram>([
  ...words('ls cat head tail wc sort diff stat').map((name) => reader(name)),
  reader('grep', 1),
  reader('rg', 1),
  reader('sed', 1),
  ['touch', { writes: true, plain: usage('c') }],
  ['mkdir', { writes: true, plain: usage('p') }],
  ['rm', { writes: true, plain: usage('rf') }],
]);

/** The client checks the paths of these too, in ways that are not followed here. */
export const OTHER_READERS = new Set([...POSSIBLY_READ_ONLY, ...words('awk du find git uniq')]);
export const OTHER_WRITERS = new Set(words('cp mv rmdir tee ln install chmod dd truncate'));

/** The client asks about these whatever wildcard matches. */
export const RISKY_OPTIONS = /^(?:find .* -(?:delete|exec|execdir|ok)\b|(?:cp|mv) -)/;

/** The client has checks of its own for these, since they run text as code or change the shell. */
export const SHELL_BUILTINS = new Set(
  words(`. source eval exec trap alias export declare typeset local readonly unset set shopt read let mapfile printf
  test [ pushd popd hash enable bind complete compgen fc coproc wait watch setsid ionice flock jq awk xargs env sudo`),
);
