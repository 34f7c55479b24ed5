// Secrets that are known by the name before them.
import {
  ANY_BLANKS,
  after,
  afterHint,
  BLANKS,
  before,
  QUOTE,
  type Rule,
  ruleSet,
  UNLIKE_PROSE,
  VALUE,
  WORD,
} from './rule';

export const NAME_WORDS =
  'token secret pass credential creds key pw _pat -pat auth psk _salt mnemonic sess _pk _sk seed pepper'.split(' ');
/** How the name of a secret ends. */
export const NAME = `(?:${[
  '(?<!page_?|next_?|continuation_?)token|secret(?:-?string)?|pass(?:word|wd|phrase|code)|credentials?|psk|_salt|mnemonic',
  '(?:store|key|require|ssh|db|admin|root|user|smtp)pass|(?:root|bind)pw|masterauth|[_-](?:pass|pwd?|pat|auth|creds)',
  '(?:api|app|access|account|private|secret|signing|encryption|master|license|auth|client|subscription|preshared|cipher|crypt|hmac|aes|jwt|decryption|recovery|stream|role|unseal )[_-]?key(?:[_-]?(?:base|data))?',
  '(?:wallet|deployer|signer|totp|hotp|otp|mfa|2fa)_(?:[ps]k|seed)|seed_?phrase|(?:password|hash|auth)_?pepper',
  '(?:api|access|secret|license) key(?=:| \\[)',
].join('|')})(?:_?\\d{1,2}|_(?:prod|production|staging|dev|test|live|value|old|new|b64|base64))?`;
/** The last word of a name that is about a secret, such as `TOKEN_URL`. */
const ABOUT =
  'file|path|dir|ur[il]|endpoint|host|name|ids?|arn|ref|type|kind|ttl|length|count|version|header|prefix|pattern|regex|policy|method|algorithm|encryption|field|label|address|at|izer|error';

const BEFORE_SIGN = /§[\\"'\]]{0,3}[ \t]{0,40}[:=]/;
/** Up to a value that is a field of its own, a few fields after its name. */
const LATER_FIELD = String.raw`\b(?:(?!name|\})[^;]){0,120}?(?:value|default)"?${ANY_BLANKS}[:=]${ANY_BLANKS}`;

/** In these triggers, § stands for a word that holds one of `NAME_WORDS`, from there to its end. */
const nameRules: Rule[] = [
  // A line of an .env file, where `;`, `&` and the like are part of the value.
  after(
    ['§='],
    String.raw`(?:^|\n)\w{0,60}${NAME}=`,
    /(?!\S{0,400}&&|\\\s|[\w[\]]{0,400};[a-z]{2,20}(?:\r?\n|$))[^\s"']{0,400}[^\s"';](?=\r?\n|$)/.source,
  ),
  // The same for YAML and INI.
  afterHint(
    ['§: ', '§ = '],
    String.raw`(?:^|\n)[ \t+-]{0,40}[\w.-]{0,60}${NAME}(?::| =)${BLANKS}`,
    /[^\s"'`]\S{0,400}[^\s,;](?=\r?\n|$)/.source,
  ),
  // Unless it is an argument in code, as in `login(token=self.token)`.
  after(['§='], String.raw`${NAME}=(?!=)(?![a-z_.]{0,40}${NAME}(?:[()]|,\s))(?:\\\n)?`),
  // A name and its value as two arguments or attributes.
  after(
    /§["'](?:,| value=)/,
    String.raw`(?:\( ?["'][\w#.-]{0,60}${NAME}["'],${ANY_BLANKS}|${NAME}" value=)(?=["']${UNLIKE_PROSE})`,
  ),
  after(['§: str', '§: &str', '§ = b', '§ = n'], String.raw`${NAME}(?:: &?str(?:ing)? =\s{1,40}| = [bn])(?=["'])`),
  after(['= `'], `${NAME} = \`${UNLIKE_PROSE}`, '[^\\s`$]{1,400}(?=`)'),
  // A row of a table, or a `name value` line as in redis.conf.
  after(
    /§(?: \d:)?[ \t]{1,40}\S{8,400}$/m,
    String.raw`(?:^|\n)[\w.-]{0,60}${NAME}(?: \d:)?${BLANKS}${UNLIKE_PROSE}`,
    /[\w@#!%^*+/=-]{8,400}(?=\r?\n|$)/.source,
  ),
  after(['config '], String.raw`\bconfig(?: [\w-]{1,40}){0,4} [\w.-]{0,60}${NAME} ${UNLIKE_PROSE}`),
  after(['password is generated'], 'password is generated for \\S{1,100}: ', '\\S{1,200}'),
  after(['§>', '§">'], `<[\\w:-]{0,40}(?: name="[\\w.-]{0,60})?${NAME}"?>`, '[^<\\n]{1,400}(?=</)'),
  // The environment of a container, in YAML or JSON.
  after(['value'], `${NAME}"?,?\\s{1,40}"?value"?: ?|${NAME}","value":`),
  after(
    BEFORE_SIGN,
    String.raw`${NAME}${QUOTE}\]?${ANY_BLANKS}(?!:[+?]\w{0,40}\})(?::=?|=>?)${ANY_BLANKS}(?![=:>])(?:(?=\\?["'])|${UNLIKE_PROSE})`,
  ),
  // A header, or a line of a YAML or INI file, where even a plain word is a value.
  after(
    ['§: ', '§ = '],
    String.raw`(?:^|[\n"'])[ \t>-]{0,40}[\w.-]{0,60}${NAME}(?::| =)${BLANKS}(?![a-z_]{0,40}${NAME}(?<== \w{1,60})(?:[\r\n]|$))(?=\w{1,200}(?:[\r\n"']|$))`,
  ),
  after(
    /(?<![\w-])-[\w-]{0,60}§[ \t]/,
    String.raw`(?<![\w-])(?!--no-)(?=-)[\w-]{0,40}${NAME}${BLANKS}(?!-)(?!env:|file:)(?:pass:)?`,
  ),
  after(
    ['set ', 'setx ', 'env '],
    String.raw`(?:\bsetx?(?: -\w{1,3})?|(?:^|\n)ENV)${BLANKS}[^\s=]{0,100}${NAME}["']?${BLANKS}(?![-=]|for )`,
  ),
  // An option and its value in a list of arguments.
  after(/§\\?["'],/, String.raw`["']--?[\w-]{0,40}${NAME}\\?["'],\s{0,40}(?=\\?["'][^-])`),
  after(['%5d=', '%3d'], `${NAME}(?:%5D=|(?:%5D)?%3D)`, '[\\w!*.~+%-]{1,400}'),
  after(['" -> "'], String.raw`${NAME}${ANY_BLANKS}= "\[masked\]" -> `),
  // The word that marks a secret is in the middle of the name.
  afterHint(
    BEFORE_SIGN,
    String.raw`(?:(?<!page_?|next_?)token|secret|password|(?:api|private|access)_?key)[\w-]{1,40}(?<!${ABOUT})${QUOTE}${ANY_BLANKS}[:=]${ANY_BLANKS}`,
  ),
  afterHint(['value', 'default'], NAME + LATER_FIELD),
  afterHint(/§["'\])]{0,2} (?:\|\||\?\?|or) /, String.raw`${NAME}["']?[\])]? (?:\|\||\?\?|or) (?=["'])`),
  afterHint(/§[ \t]{1,40}["']/, `${NAME}${BLANKS}(?=["'])`),
  afterHint(/§(?: {0,40}[|│]|\t)/, String.raw`${NAME}(?: {0,40}[|│] {1,40}|\t)`, '[^\\s|│]{1,400}'),
  afterHint([']: '], String.raw`${NAME} \[[\w*]{1,30}\]: `, WORD),
  // The name is in an option, or in a condition behind the value.
  after(['/v '], String.raw`/v "?[\w.-]{0,60}${NAME}"?(?: /t \w{1,20}| /f){0,2} /d `),
  before([' where '], String.raw` where [\w"\x60]{1,40} ?(?:=|like) ?["'][\w.%-]{0,60}${NAME}%?["']`),
  after(['machine '], String.raw`\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password${BLANKS}`),
];

/** Words that name a secret only in these spellings and places. */
const weakNameRules: Rule[] = [
  after(['auth=('], /\bauth=\(["'][^"'\n]{1,100}["'], ?(?=["'])/.source),
  after(
    ['pass:', 'pass":', "pass':", '$pass', '$pw'],
    String.raw`(?:\bpass["']?:|\$(?:pwd?|pass) ?=) ?(?=["']${UNLIKE_PROSE})`,
  ),
  after(
    ['pass=', 'key=', 'pwd=', '"auth"'],
    `(?:\\b(?:PASS|KEY|Pwd)=|;(?:PWD|pwd)=|"auth": ?(?="))(?=["']?${UNLIKE_PROSE})`,
    VALUE,
    'g',
  ),
  after(
    ['_key='],
    /(?<!CACHE|PUBLIC|IDEMPOTENCY|PARTITION|SORT|OBJECT|S3)_KEY=(?=["']?[^\s"']{16})/.source,
    VALUE,
    'g',
  ),
  // A constant of PHP, where even a plain word is a value.
  after(['define'], String.raw`\bdefine ?\(\s{0,40}["']\w{0,60}(?:${NAME}|_key|pepper)["']\s{0,40},\s{0,40}(?=["'])`),
  // A primary key or the seed of a test is a number, or else is written in lower case.
  after(
    ['_pk', '_sk', '_seed', 'pepper'],
    String.raw`(?:_(?:PK|SK|SEED)|PEPPER|\bpepper)${QUOTE}${ANY_BLANKS}[:=]${ANY_BLANKS}(?=["']?(?![\d.]{1,20}\b)(?:[^\s"'(]{16}|${UNLIKE_PROSE}))(?![a-z_.]{1,80}[.(\[])`,
    VALUE,
    'g',
  ),
  after(['pwd={', 'password={'], ';(?:pwd|password)=\\{', '[^}\\n]{1,200}(?=\\})'),
  after(['key content'], `Key Content${ANY_BLANKS}: `, '[^\\r\\n]{1,200}'),
  after(['pragma '], '\\bpragma (?:re)?key ?= ?'),
  afterHint(['sessid=', 'sessionid='], String.raw`(?:(?:php|j)sess(?:ion)?id|\bsessionid)=`),
  afterHint(
    ['pass=', 'pass:', 'pw=', 'pwd=', 'pw:', 'pwd:', 'pwd"'],
    String.raw`(?:[?&/](?:pass|pwd?)[=:]|\bpwd?["']?: ?)`,
  ),
  // A sentence.
  afterHint(
    ['password', 'passphrase', 'passcode', ' pw', 'credentials', 'creds'],
    String.raw`(?:(?:\bpass(?:word|phrase|code)|\bpwd?)(?: (?:for|of)(?: [^\s:]{1,60}){1,4}?(?= is|:| =))?(?: (?:is|was|to|now|set|as|will be|=)){0,3}[:*]{0,3} |\bcred(?:ential)?s(?: are)?:? [^\s/:]{1,60}(?: ?/ ?|:))[*"'\x60]{0,2}`,
    WORD,
  ),
  afterHint(/(?:pw|pass)["']? ?=/, `(?<![a-z])(?:pw|pass)["']? ?= ?`),
  after(
    ['password is ', 'token is ', 'key is ', 'secret is '],
    `(?:password|token|api key|secret) is ["'\`]?${UNLIKE_PROSE}`,
    '[!#-&(-_a-~]+',
  ),
  afterHint(['"keyname', 'securestring"'], `(?:SecureString|"keyName)${LATER_FIELD}`),
];

const [maskNamed, maskWeaklyNamed] = [ruleSet(nameRules), ruleSet(weakNameRules)];
const anyName = new RegExp(NAME);
const NAME_TO_ITS_END = new RegExp(`(?:${NAME_WORDS.join('|')})[\\w-]*`, 'g');

/** False for "passed", "author" and "keyboard", and for a test runner's bare "PASS". */
function holdsName(lower: string): boolean {
  const hasWord =
    NAME_WORDS.some((word) => word !== 'pass' && lower.includes(word)) || /[\w-]pass|pass[wpc]/.test(lower);
  return hasWord && anyName.test(lower);
}

export const NAMED_VALUES: Rule = {
  trigger: NAME_WORDS,
  mask(text) {
    const lower = text.toLowerCase();
    if (!holdsName(lower)) return maskWeaklyNamed(text);
    return maskWeaklyNamed(maskNamed(text, `${lower}\n${lower.replace(NAME_TO_ITS_END, '§')}`));
  },
};
