export const MASK = '[masked]';

/**
 * A run-once hook pays for each pattern that it compiles, so a rule waits until the text holds one of its words.
 * Every pattern must stay linear: a run without a bound ends its match, whatever follows.
 */
interface Rule {
  /** In lower case. */
  words: readonly string[];
  mask(text: string): string;
}

function applyRules(rules: readonly Rule[], text: string, searched: string = text): string {
  const lower = searched.toLowerCase();
  let masked = text;
  for (const { words, mask } of rules) if (words.some((word) => lower.includes(word))) masked = mask(masked);
  return masked;
}

/** Not inside a longer word, though right after a colour code, an escaped line break or a sign in a URL. */
const WORD_START = /(?:(?<![\w-])|(?<=\\[nrt]|[[;]\d{1,3}m|%3D|%20))/.source;
const DOTTED_REST = /[\w-]*(?:\.[\w-]+){0,3}/.source;

/** A token that names its vendor in one of these prefixes. */
function vendor(prefixes: string, rest: string): Rule {
  const source = `${WORD_START}(?:${prefixes.replaceAll('.', '\\.').replaceAll(' ', '|')})${rest}`;
  return { words: prefixes.toLowerCase().split(' '), mask: (text) => text.replace(new RegExp(source, 'g'), MASK) };
}

const vendorRules = (): Rule[] => [
  vendor('ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', `\\w{30}${DOTTED_REST}`),
  vendor('glpat- gldt- glrt- glptt- glcbt- gloas- glagent- ya29. GOCSPX-', `[\\w-]{20}${DOTTED_REST}`),
  vendor('sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- hvs. hvb. hvr.', '[\\w-]{20}[\\w-]*'),
  vendor('sk-', '[A-Za-z0-9]{32}\\w*'),
  vendor('sk_live_ sk_test_ rk_live_ rk_test_ whsec_', '[A-Za-z0-9]{16}\\w*'),
  vendor('xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-', '\\d[\\w-]{9}[\\w-]*'),
  vendor('AKIA ASIA', '[A-Z0-9]{16}\\b'),
  vendor('LTAI AKID', '[A-Za-z0-9]{16,32}\\b'),
  vendor('AIza', '[\\w-]{35}'),
  vendor('npm_ hf_ gsk_ r8_ xai- pplx- sbp_ ntn_ nfp_ lin_api_', '[A-Za-z0-9]{24}[\\w-]*'),
  vendor('dop_v1_ doo_v1_ dor_v1_ dapi shpat_ shpca_ shppa_ shpss_ rubygems_ sntryu_ PMAK-', '[a-fA-F0-9]{24}[\\w-]*'),
  vendor('pypi-AgE ops_ey sntrys_ey glc_ey ATATT3', '[\\w+/=-]{40}[\\w+/=-]*'),
  vendor('glsa_ figd_ vcp_ vck_ dckr_pat_ sb_secret_ tskey- dp.pt. dp.st. dp.sa.', `[\\w-]{24}${DOTTED_REST}`),
  vendor('SG.', '[\\w-]{20,24}\\.[\\w-]{40}[\\w-]*'),
  vendor('AGE-SECRET-KEY-1', '[A-Z0-9]{50}\\w*'),
  vendor('eyJ', '[\\w-]{8,2000}\\.ey[\\w-]{8,20000}\\.[\\w-]*'),
];
let madeVendorRules: Rule[] | undefined;

/** Only long words can be tokens, which spares a search of the whole text for each prefix. */
function maskVendorTokens(text: string): string {
  const longWords = text.match(/[\w.+/=-]{20,200}/g)?.join('');
  if (longWords === undefined) return text;
  madeVendorRules ??= vendorRules();
  return applyRules(madeVendorRules, text, longWords);
}

const KEY_EDGE = /-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_DATA = /[A-Za-z0-9+/]{16}/;
const FIRST_KEY_LINES = /^(?:(?:\s|\\[nr]){1,40}(?:[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*|[\w-]{1,40}: [\w,. -]+)){1,500}/;

/** `head` and `tail` show a key with one edge only. It is masked as far as its lines go. */
function maskKeyLines(text: string, followsBegin: boolean, precedesEnd: boolean): string {
  if (!KEY_DATA.test(text)) return text;
  if (followsBegin) return precedesEnd ? MASK : text.replace(FIRST_KEY_LINES, MASK);
  if (!precedesEnd) return text;
  const lines = text.split('\n');
  const kept = lines.findLastIndex((line) => !/^\s*(?:[A-Za-z0-9+/=]+\r?)?$/.test(line.slice(0, 200))) + 1;
  return KEY_DATA.test(lines.slice(kept).join('')) ? [...lines.slice(0, kept), MASK].join('\n') : text;
}

function maskPrivateKeys(text: string): string {
  let [masked, done, followsBegin] = ['', 0, false];
  for (const { 0: edge, 1: word, index } of text.matchAll(KEY_EDGE)) {
    masked += maskKeyLines(text.slice(done, index), followsBegin, word === 'END') + edge;
    [done, followsBegin] = [index + edge.length, word === 'BEGIN'];
  }
  return masked + maskKeyLines(text.slice(done), followsBegin, false);
}

/** Characters of a class, and escapes between them. Written so that the matcher needs no stack for a long run. */
const run = (plain: string, escaped: string): string => `${plain}*(?:(?:${escaped})${plain}*){0,200}`;
/** A quote before a blank closes an outer string, as in `grep "API_KEY=" .`. */
const OPENS = /(?![,;)]?(?:\s|$))/.source;
/** A string in escaped, double or single quotes, or a bare word. */
const VALUE = [
  String.raw`\\"${OPENS}${run(/[^"\\\n]/.source, /\\[^"\n]/.source)}(?:\\")?`,
  `"${OPENS}${run(/[^"\\\n]/.source, /\\./.source)}"?`,
  String.raw`'${OPENS}[^'\n]*'?`,
  run(/[^\s"'`;&|<>()\\]/.source, /\\[^\n"'nrt]/.source),
].join('|');

/** Stands for a secret, such as `<your key>`, or is none at all. */
const PLACEHOLDER =
  /^(?:$|<[^<>]*>$|\{\{|\[masked\]|[*.x]+$|(?:true|false|null|none|nil|undefined|yes|no|on|off|string|str|[01])[,.]?$|(?:process\.env|os\.environ|os\.getenv)\b)/i;
const VARIABLE = /^(?:\$(?:$|\(|\{\{|\{\w+(?:\}$|:?\?|:?-\})|(?:env:)?[A-Za-z_]\w*$)|`|%\w+%$)/;
const PATH =
  /^(?:(?:~|\.\.?|\$\{?(?:HOME|PWD)\}?)[\\/]|[A-Za-z]:\\|\/(?:home|Users|root|etc|run|var|tmp|opt|usr|mnt|srv|dev)\/|[\w./-]{1,200}\.(?:json|pem|key|txt|ya?ml|p12)$)/;

function maskValue(value: string): string {
  const open = /^\\?["']/.exec(value)?.[0] ?? '';
  const close = value.length >= 2 * open.length && value.endsWith(open) ? open : '';
  const inner = value.slice(open.length, value.length - close.length);
  const isVariable = open !== "'" && VARIABLE.test(inner);
  return isVariable || PLACEHOLDER.test(inner) || PATH.test(inner) ? value : open + MASK + close;
}

/** Masks the value that follows `lead`. */
function after(words: string[], lead: string, value: string = VALUE, flags = 'gi'): Rule {
  let pattern: RegExp | undefined;
  const mask = (text: string): string => {
    pattern ??= new RegExp(`(${lead})(${value})`, flags);
    return text.replace(pattern, (_, kept: string, found: string) => kept + maskValue(found));
  };
  return { words, mask };
}

const REST_OF_COMMAND = run(/[^\n;|&"'\\]/.source, /"[^"\n]{0,500}"|'[^'\n]{0,500}'|\\\r?\n|["'\\]/.source);

/** Masks the value of a short option that means a password only to these programs. */
function optionOf(programs: string[], option: string, value: string = VALUE): Rule {
  const command = `\\b(?:${programs.join('|')})(?:dump|admin|sh|restore)? ${REST_OF_COMMAND}`;
  const { mask } = after(programs, `\\s(?:${option})`, value, 'g');
  return { words: programs, mask: (text) => text.replace(new RegExp(command, 'g'), mask) };
}

const NAME_WORDS = ['token', 'secret', 'pass', 'credential', 'key', 'pwd', '_pat', '-pat', 'auth'];
/** How the name of a secret ends. */
const NAME = `(?:${[
  'token|secret|pass(?:word|wd|phrase)|(?:store|key)pass|credentials?|[_-](?:pass|pwd|pat|auth)',
  '(?:api|app|access|account|private|secret|signing|encryption|master|license|auth|client)[_-]?key(?:[_-]?(?:base|data))?',
].join('|')})(?:_?\\d{1,2}|_(?:prod|production|staging|dev|test|live|value|old|new|b64|base64))?`;
/** A cheap likeness of `NAME`, which clears "passed", "author" and "keyboard". */
const MAYBE_NAME =
  /(?:token|secret|pass(?:w|phrase)?|credential|key|pwd|[_-]pat|auth)(?:s|d|ord|base|data|pass)?(?![a-z])/i;
const QUOTE = /(?:\\?["'])?/.source;
const BLANKS = '[ \\t]{1,40}';
const ANY_BLANKS = '[ \\t]{0,40}';
/** In prose and code, a bare word follows a colon all the time. A secret has some length, and a digit or a sign. */
const UNLIKE_PROSE = /(?=[!#-&*-~]{6})(?=[^\s"'(]{0,80}[\d@#!%^*+/=])(?![\w.]{1,80}\()/.source;

const NAME_RULES: readonly Rule[] = [
  // A line of an .env file, where signs are not the shell's.
  after(['='], String.raw`(?:^|\n)\w{0,60}${NAME}=`, /(?!\S{0,400}&&|\\\s)[^\s"';|]{1,400}(?=\r?\n|$)/.source),
  after(['='], `${NAME}=(?!=)(?:\\\\\\n)?`),
  // Words that name a secret only in these spellings and places.
  after(
    ['pass=', 'key=', 'pwd=', '"auth"'],
    `(?:\\b(?:PASS|KEY|Pwd)=|;(?:PWD|pwd)=|"auth": ?(?="))(?=["']?${UNLIKE_PROSE})`,
    VALUE,
    'g',
  ),
  after(['</'], `<[\\w:-]{0,40}${NAME}>`, '[^<\\n]{1,400}(?=</)'),
  // The environment of a container, in YAML or JSON.
  after(['value'], `${NAME}"?,?\\s{1,40}"?value"?: ?|${NAME}","value":`),
  after(
    ['_key='],
    /(?<!CACHE|PUBLIC|IDEMPOTENCY|PARTITION|SORT|OBJECT|S3)_KEY=(?=["']?[^\s"']{16})/.source,
    VALUE,
    'g',
  ),
  after(
    [':', '='],
    String.raw`${NAME}${QUOTE}\]?${ANY_BLANKS}(?::=?|=>?)${ANY_BLANKS}(?![=:>])(?:(?=\\?["'])|${UNLIKE_PROSE})`,
  ),
  // A header, or a line of a YAML or INI file, where even a plain word is a value.
  after(
    [': ', ' = '],
    String.raw`(?:^|[\n"'])[ \t>-]{0,40}[\w.-]{0,60}${NAME}(?::| =)${BLANKS}(?=\w{1,200}(?:[\r\n"']|$))`,
  ),
  after(['-'], String.raw`(?<![\w-])(?!--no-)(?=-)[\w-]{0,40}${NAME}${BLANKS}(?!-)(?!env:|file:)(?:pass:)?`),
  after(
    ['set ', 'setx ', 'env '],
    String.raw`(?:\bsetx?(?: -\w{1,3})?|(?:^|\n)ENV)${BLANKS}[^\s=]{0,100}${NAME}["']?${BLANKS}(?!-)`,
  ),
  after(['machine '], String.raw`\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password${BLANKS}`),
  after([' is '], `(?:password|token|api key|secret) is ["'\`]?${UNLIKE_PROSE}`, '[!#-&(-_a-~]+'),
];

const SECRET_READERS = ['--password-stdin', '--with-token', 'sudo -s'];
const USER_OPTION = '(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ =]?';
const WEBHOOKS = ['hooks.slack.com/services/', 'discord.com/api/webhooks/', '/bot/v2/hook/', 'api.telegram.org/bot'];

const RULES: readonly Rule[] = [
  // In a URL, a number and a slash after the colon are a port.
  after(['://'], /:\/\/[^\s/:"'[]{0,200}:(?!\d{1,5}[/?,])/.source, /[^\s/"']{1,400}(?=@)|[^\s"'@]{1,100}(?=@)/.source),
  after(['://'], 'https?://', '[a-z0-9]{32,200}(?=[@:])'),
  after(['sig=', 'key=', 'signature='], '[?&](?:sig|key|x-(?:amz|goog)-signature)=', '[\\w%+/=-]{20}[\\w%+/=-]*'),
  after(WEBHOOKS, WEBHOOKS.join('|'), '[\\w/:-]{16}[\\w/:-]*'),
  after(
    ['authorization'],
    `authorization${QUOTE}\\]?${ANY_BLANKS}[:=]${ANY_BLANKS}${QUOTE}(?:(?:basic|bearer|token|api-?key)${BLANKS}|(?:[a-z][\\w-]{1,18}${BLANKS})?(?![a-z]{1,12}="\\w)${UNLIKE_PROSE})`,
    /[^\s"'\\;]+/.source,
  ),
  after(['authorization'], ', ?(?:response|signature)="?', '\\w{12,200}'),
  after(['bearer '], /\bbearer (?=[\w.~+/-]{12})(?=[\w.~+/-]{0,60}\d)/.source, /[\w.~+/-]+=*/.source),
  after(['cookie:'], /\bcookie: ?(?=[\w.-]{1,80}=)/.source, /[^\n"'\\]+/.source),
  { words: NAME_WORDS, mask: (text) => (MAYBE_NAME.test(text) ? applyRules(NAME_RULES, text) : text) },
  after(['convertto-securestring'], `ConvertTo-SecureString${BLANKS}(?:-String${BLANKS})?(?!-)`),
  after(['sshpass '], `\\bsshpass${BLANKS}-p ?`, VALUE, 'g'),
  after([' pass:'], '-(?:passin|passout) pass:'),
  optionOf(['curl'], `${USER_OPTION}["'][^\\s:"']{0,200}:`, /[^\n"']+/.source),
  optionOf(['curl'], `${USER_OPTION}[^\\s:"']{0,200}:`),
  // A key in place of the user, with no password.
  optionOf(['curl'], `${USER_OPTION}["']?`, /[\w-]{12,200}(?=:(?:["'\s]|$))/.source),
  optionOf(['lftp'], '-u ?[^\\s,]{1,200},'),
  after(['http -a '], '\\bhttp -a [^\\s:]{1,200}:'),
  after(['vault login '], `\\bvault login (?![\\w-]{1,40}=|-)${UNLIKE_PROSE}`),
  after(['htpasswd -'], '\\bhtpasswd -[a-z]{0,4}b[a-z]{0,4} \\S{1,200} \\S{1,200} '),
  after(['chpasswd'], `\\becho ["']?[\\w-]{1,40}:`, /[^\n"'|]{1,200}?(?=["']? ?\| ?(?:sudo )?chpasswd)/.source),
  optionOf(['mysql', 'mariadb', '7z'], '-p'),
  optionOf(['docker login', 'podman login', 'registry login', 'az login', 'oc login', 'mongo'], '-p ?'),
  optionOf(['redis-cli'], '-a '),
  optionOf(['sqlcmd', 'zip', 'unzip'], '-P ?'),
  optionOf(['gh secret set'], '(?:-b|--body)[ =]'),
  after(
    SECRET_READERS,
    `\\b(?:echo|printf)${BLANKS}(?:-n )?`,
    String.raw`(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'|]{1,500})(?= ?\|[^|\n]{0,200}(?:${SECRET_READERS.join('|')}))`,
  ),
  after(["identified by '", "password '"], `(?:identified by|password) (?=')`),
  after(['密码', '密钥', '令牌'], `(?:密码|密钥|令牌)[是为:：= ]{1,3}["'\`]?${UNLIKE_PROSE}`, '[!#-&(-_a-~]+'),
];

/** Replaces each secret with `[masked]`, and leaves every other character as it is. */
export function maskSecrets(text: string): string {
  return applyRules(RULES, maskVendorTokens(text.includes('PRIVATE KEY') ? maskPrivateKeys(text) : text));
}

/** JSON text of a value. Masking that text afterwards could break it, and would miss what its escapes hide. */
export function maskJson(value: unknown, indent?: number): string {
  const maskField = (key: string, field: unknown): unknown => {
    if (typeof field !== 'string') return field;
    const masked = maskSecrets(field);
    const pair = `${key.replace(/\W/g, '_')}="${field.slice(0, 200).replace(/["\\\n]/g, '_')}"`;
    return masked === field && maskSecrets(pair) !== pair ? MASK : masked;
  };
  return JSON.stringify(value, maskField, indent);
}
