import { after, applyRules, CLOSES, MASK, optionOf, type Rule, VALUE } from './secret-rule';
import { maskPrivateKeys, maskVendorTokens } from './secret-shapes';

export { MASK };

const NAME_WORDS = [
  'token',
  'secret',
  'pass',
  'credential',
  'key',
  'pwd',
  '_pat',
  '-pat',
  'auth',
  '_pw',
  '$pw',
  'psk',
  '_salt',
];
/** How the name of a secret ends. */
const NAME = `(?:${[
  'token|secret(?:-?string)?|pass(?:word|wd|phrase)|(?:store|key|require|ssh)pass|credentials?|psk|_salt|[_-](?:pass|pwd?|pat|auth)',
  '(?:api|app|access|account|private|secret|signing|encryption|master|license|auth|client|subscription|preshared|role|unseal )[_-]?key(?:[_-]?(?:base|data))?',
  'api key(?=:)',
].join('|')})(?:_?\\d{1,2}|_(?:prod|production|staging|dev|test|live|value|old|new|b64|base64))?`;
/** A cheap likeness of `NAME`, which clears "passed", "author" and "keyboard". */
const MAYBE_NAME =
  /(?:token|secret|pass(?:w|phrase)?|credential|key|pwd|[_$]pw|psk|_salt|[_-]pat|auth)(?:s|d|ord|base|data|pass|string)?(?![a-z])/i;
const QUOTE = /(?:\\?["'])?/.source;
const BLANKS = '[ \\t]{1,40}';
const ANY_BLANKS = '[ \\t]{0,40}';
/** In prose and code, a bare word follows a colon all the time. A secret has some length, and a digit or a sign. */
const UNLIKE_PROSE = /(?=[!#-&*-~]{6})(?=[^\s"'(]{0,80}[\d@#!%^*+/=])(?![\w.]{1,80}\()/.source;

/** A block goes on as far as its lines are indented like the first. */
function maskYamlBlocks(text: string): string {
  const block = String.raw`(${NAME}: [|>][+-]?\r?\n( {1,40}))(?!-----| )[^\r\n]+(?:(?:\r?\n){1,9}\2[^\r\n]*){0,200}`;
  return text.replace(new RegExp(block, 'gi'), `$1${MASK}`);
}

const NAME_RULES: readonly Rule[] = [
  // A line of an .env file, where signs are not the shell's.
  after(['='], String.raw`(?:^|\n)\w{0,60}${NAME}=`, /(?!\S{0,400}&&|\\\s)[^\s"';|]{1,400}(?=\r?\n|$)/.source),
  // Unless it is an argument in code, as in `login(token=self.token)`.
  after(['='], String.raw`${NAME}=(?!=)(?![a-z_.]{0,40}${NAME}(?:[()]|,\s))(?:\\\n)?`),
  { words: [': |', ': >'], mask: maskYamlBlocks },
  // A name and its value as two arguments or attributes.
  after(
    ["', ", '", ', "','", '" value='],
    String.raw`(?:\(["'][\w#.-]{0,60}${NAME}["'], ?|${NAME}" value=)(?=["']${UNLIKE_PROSE})`,
  ),
  after(['auth=('], /\bauth=\(["'][^"'\n]{1,100}["'], ?(?=["'])/.source),
  after([': str', '= b'], `${NAME}(?:: str(?:ing)? = | = b)(?=["'])`),
  after(['pass', '$pw'], String.raw`(?:\bpass["']?:|\$(?:pwd?|pass) ?=) ?(?=["']${UNLIKE_PROSE})`),
  after(['= `'], `${NAME} = \`${UNLIKE_PROSE}`, '[^\\s`$]{1,400}(?=`)'),
  // A row of a table, or a line of a file without signs, such as redis.conf.
  after(
    [' '],
    String.raw`(?:^|\n)[\w.-]{0,60}${NAME}(?: \d:)?${BLANKS}${UNLIKE_PROSE}`,
    /[\w@#!%^*+/=-]{8,400}(?=\r?\n|$)/.source,
  ),
  after(['config '], String.raw`\bconfig(?: [\w-]{1,40}){0,4} [\w.-]{0,60}${NAME} ${UNLIKE_PROSE}`),
  after(['password is generated'], 'password is generated for \\S{1,100}: ', '\\S{1,200}'),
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
    String.raw`(?:^|[\n"'])[ \t>-]{0,40}[\w.-]{0,60}${NAME}(?::| =)${BLANKS}(?![a-z_]{0,40}${NAME}(?<== \w{1,60})(?:[\r\n]|$))(?=\w{1,200}(?:[\r\n"']|$))`,
  ),
  after(['-'], String.raw`(?<![\w-])(?!--no-)(?=-)[\w-]{0,40}${NAME}${BLANKS}(?!-)(?!env:|file:)(?:pass:)?`),
  after(
    ['set ', 'setx ', 'env '],
    String.raw`(?:\bsetx?(?: -\w{1,3})?|(?:^|\n)ENV)${BLANKS}[^\s=]{0,100}${NAME}["']?${BLANKS}(?!-)`,
  ),
  after(['machine '], String.raw`\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password${BLANKS}`),
  after([' is '], `(?:password|token|api key|secret) is ["'\`]?${UNLIKE_PROSE}`, '[!#-&(-_a-~]+'),
];

const SECRET_READERS = ['--password-stdin', '--with-token', 'sudo -s', 'secret set', 'secret put'];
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
  optionOf(['curl'], `${USER_OPTION}["'][^\\s:"']{0,200}:`, `[^"']{1,500}(?=["']${CLOSES})|[^\\n"']+`),
  optionOf(['curl'], `(?:-b|--cookie) ["']?(?=[\\w.-]{1,80}=)`, /(?<=["'])[^\n"']+|[^\s"']+/.source),
  optionOf(['curl'], `${USER_OPTION}[^\\s:"']{0,200}:`),
  // A key in place of the user, with no password.
  optionOf(['curl'], `${USER_OPTION}["']?`, /[\w-]{12,200}(?=:(?:["'\s]|$))/.source),
  optionOf(['lftp'], '-u ?[^\\s,]{1,200},'),
  after(['http -a '], '\\bhttp -a [^\\s:]{1,200}:'),
  after(['vault login '], `\\bvault login (?![\\w-]{1,40}=|-)${UNLIKE_PROSE}`),
  after(['htpasswd -'], '\\bhtpasswd -[a-z]{0,4}b[a-z]{0,4} \\S{1,200} \\S{1,200} '),
  after(['chpasswd'], `\\becho ["']?[\\w-]{1,40}:`, /[^\n"'|]{1,200}?(?=["']? ?\| ?(?:sudo )?chpasswd)/.source),
  optionOf(['mysql', 'mariadb', '7z'], '-p'),
  optionOf(
    ['docker login', 'podman login', 'registry login', 'az login', 'oc login', 'mongo', 'twine upload', 'cypher-shell'],
    '-p ?',
  ),
  optionOf(['redis-cli'], '(?:-a|AUTH|auth) '),
  optionOf(['sqlcmd', 'zip', 'unzip', 'mosquitto_pub', 'mosquitto_sub'], '-P ?'),
  optionOf(['secret set'], '(?:-b|--body|--value)[ =]'),
  optionOf(['ldapsearch', 'ldapadd', 'ldapmodify', 'add-generic-password', 'add-internet-password'], '-w (?!-)'),
  optionOf(['ssh-keygen'], '-[NP] '),
  optionOf(['openssl enc', 'nuget push'], '-k '),
  optionOf(['smbclient'], '-U ?[^\\s%]{1,200}%'),
  optionOf(['mysqladmin'], 'password '),
  after(['securestring'], 'SecureString --value[ =]'),
  after(['securestring'], '--value[ =]', `(?:${VALUE})(?= --type SecureString)`),
  after(['<<<'], `(?:${SECRET_READERS.join('|')})[^\\n<|;&]{0,200}<<< ?`),
  after(['add_user ', 'net user '], /\b(?:rabbitmqctl add_user|net user) \S{1,100} (?![/-])/.source),
  after(['mc alias set '], /\bmc alias set (?:\S{1,200} ){3}/.source),
  after(['bundle config '], /\bbundle config (?:[\w.-]{1,100} ){1,3}[\w.@-]{1,100}:(?!\/)/.source),
  after(['add-authtoken ', 'cargo login '], '(?:add-authtoken|cargo login) (?!-)'),
  after(['sqlplus '], /\bsqlplus (?:-\w )?\w{1,100}\//.source, /[^\s@]{1,200}/.source),
  after(['@tcp('], /\w:/.source, /[^\s:"']{1,200}(?=@tcp\()/.source),
  after(['.pgpass'], /:(?:\d{1,5}|\*):[\w*-]{1,63}:[\w*-]{1,63}:/.source, /[^\s"']{1,200}/.source),
  after(
    SECRET_READERS,
    `\\b(?:echo|printf)${BLANKS}(?:-n |["']?%s(?:\\\\n)?["']? )?`,
    String.raw`(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'|]{1,500})(?= ?\|[^|\n]{0,200}(?:${SECRET_READERS.join('|')}))`,
  ),
  after([" by '", "password '"], `(?:identified(?: with \\w{1,40})? by|password) (?=')`),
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
