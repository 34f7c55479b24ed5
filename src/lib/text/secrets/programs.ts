// Secrets that are known by their place on a program's command line.
import { maskPrinted } from './commands';
import { after, afterHint, BLANKS, CLOSES, type Rule, ruleSet, run, UNLIKE_PROSE, VALUE, within } from './rule';

const REST_OF_COMMAND = run(
  /[^\n;|&"'\\]/.source,
  /"[^"\n]{0,500}"|'[^'\n]{0,500}'|"[^"]{0,500}"(?=\s|$)|'[^']{0,500}'(?=\s|$)|\\\r?\n|["'\\]/.source,
);
/** `mysql` stands for `mysqldump` and `mysql.exe` too. */
const PROGRAM_END = /(?:-?(?:dump|admin|sh|restore|import|export|check|stat|top|slap|binlog))?(?:\.exe["']?)? /.source;

function inCommand(programs: string, rule: Rule): Rule {
  const scope = `\\b(?:${programs.replaceAll(', ', '|')})${PROGRAM_END}${REST_OF_COMMAND}`;
  return within(programs.toLowerCase().split(', '), scope, rule);
}

/** An option that takes a secret only in these programs. */
const optionOf = (programs: string, option: string, value: string = VALUE): Rule =>
  inCommand(programs, after([], `\\s(?:${option})`, value, 'g'));

/** Commands with a secret among their plain arguments, and how many arguments come before it. */
const ARGUMENTS: Record<string, number> = {
  'add-authtoken': 0,
  'cargo login': 0,
  'operator unseal': 0,
  'reset-admin-password': 0,
  'rabbitmqctl add_user': 1,
  'rabbitmqctl change_password': 1,
  'rabbitmqctl authenticate_user': 1,
  'net user': 1,
  wpa_passphrase: 1,
  'user-secrets set': 1,
  'set --secret': 1,
  'mc alias set': 3,
};

/** Commands in which an argument that looks like a password is one. */
const PASSWORD_TAKERS =
  'openssl passwd, mkpasswd, htpasswd, mosquitto_passwd, net use, rclone obscure, caddy hash-password, encrypt_string, qpdf';
/** The same, for the values of their `name=value` arguments. */
const PAIR_TAKERS = 'vault kv put, vault kv patch, vault write, create secret, secrets set';

const SECRET_READERS = [
  '--password-stdin',
  '--with-token',
  '--passphrase-fd',
  '--token-stdin',
  'sudo -s',
  'passwd',
  'cryptsetup',
  'kinit',
  'secret set',
  'secret put',
  'secret create',
  'secrets create',
  'secrets versions add',
  'secret-tool store',
  'vercel env add',
  'pass insert',
  'convertto-securestring',
];
const READER = `(?:${SECRET_READERS.join('|')})`;
const ECHO = `\\b(?:echo|printf)${BLANKS}(?:-[ne] |["']?%s(?:\\\\n)?["']? )?`;
const ECHOED = /(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'|]{1,500})/.source;
/** The first line of a here-document, if its command reads a secret or ends in the name of one. */
const HEREDOC = String.raw`\n(?<=(?:${READER}[^\n<]{0,200}|(?:pass(?:word)?|secret|token|key)(?:\.txt)? (?:= )?)<<-? ?["']?\w{1,20}["']?\n)[^\n]{1,2000}`;
const USER_OPTION = '(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ =]?';

const programRules: Rule[] = [
  // Web
  optionOf('curl', `${USER_OPTION}["'][^\\s:"']{0,200}:`, `[^"']{1,500}(?=["']${CLOSES})|[^\\n"']+`),
  optionOf('curl', `(?:-b|--cookie) ["']?(?=[\\w.-]{1,80}=)`, /(?<=["'])[^\n"']+|[^\s"']+/.source),
  optionOf('curl', `(?:${USER_OPTION}|(?:-E|--cert) (?![A-Za-z]:))[^\\s:"']{0,200}:`),
  // A key in place of the user, with no password.
  optionOf('curl', `${USER_OPTION}["']?`, /[\w-]{12,200}(?=:(?:["'\s]|$))/.source),
  optionOf('http, https, xh', '-a [^\\s:]{1,200}:'),
  optionOf('ab -n, ab -c', '-[AP] [^\\s:]{1,200}:'),
  optionOf('lftp', '-u ?[^\\s,]{1,200},'),
  // Databases and queues
  optionOf('mysql, mariadb', '-p'),
  optionOf('mysqladmin', 'password '),
  optionOf('mongo, cypher-shell, cqlsh, rabbitmqadmin, arangosh', '-p ?'),
  optionOf('redis-cli, valkey-cli, redis-benchmark', '(?:-a|(?:AUTH|auth)(?: [a-z]{1,40}(?= [^\\s-]))?) '),
  optionOf('SETUSER', `["']?\\\\?>`, /[^\s"']{1,200}/.source),
  optionOf('sqlcmd, bcp, osql, tsql, mosquitto_pub, mosquitto_sub', '-P ?'),
  optionOf('influx', '-t '),
  optionOf('sqlplus, expdp, impdp, sqlldr, rman', `(?:userid=)?["']?\\w{1,100}/`, /[^\s@"']{1,200}/.source),
  // Registries and clouds
  optionOf('docker login, podman login, buildah login, skopeo login, nerdctl login, oras login, auth login', '-p ?'),
  optionOf('registry login, az login, az acr login, az sql, oc login, cf login, twine upload, jf config', '-p ?'),
  optionOf('secret set', '(?:-b|--body|--value)[ =]'),
  optionOf('nuget push', '-k '),
  optionOf('codecov, doctl', '-t '),
  inCommand('put-parameter', {
    trigger: [],
    mask: (command) => (command.includes('SecureString') ? after([], '--value[ =]').mask(command) : command),
  }),
  after(['vault login '], `\\bvault login (?![\\w-]{1,40}=|-)${UNLIKE_PROSE}`),
  after(['bundle config '], /\bbundle config (?:[\w.-]{1,100} ){1,3}[\w.@-]{1,100}:(?!\/)/.source),
  // Keys and archives
  optionOf('7z, 7za, 7zz, rar, unrar', '-p(?!-)'),
  optionOf('zip, unzip, security import', '-P ?'),
  optionOf('ssh-keygen', '-[NP] '),
  optionOf('openssl', '(?:-k|-K|-hmac) '),
  optionOf('unlock-keychain, create-keychain', '-p '),
  optionOf('set-key-partition-list', '-k '),
  after([' pass:'], '-(?:passin|passout) pass:'),
  // Hosts and directories
  after(['sshpass '], `\\bsshpass${BLANKS}-p ?`, VALUE, 'g'),
  optionOf('ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, ldappasswd', '-w (?!-)'),
  optionOf('add-generic-password, add-internet-password', '-w (?!-)'),
  optionOf('smbclient, rpcclient', `-U ?["']?[^\\s%]{1,200}%`, /[^\s"']{1,200}/.source),
  optionOf('ipmitool', '-P '),
  optionOf('snmpwalk, snmpget, snmpset', '-[AXc] '),
  optionOf('nmcli', 'password '),
  after(['htpasswd -'], '\\bhtpasswd -[a-mo-z]{0,4}b[a-mo-z]{0,4} \\S{1,200} \\S{1,200} '),
  after(['assword'], /assword:? ?\*?["'](?:\s{1,20}|; ?| ?\{ ?)send (?:-- )?"/.source, /[^"\\\n]{1,200}/.source),
  // Windows
  optionOf('psexec, psexec64', '-p '),
  optionOf('xfreerdp, signtool, schtasks', '/(?:p|rp|P|RP)[: ]'),
  optionOf('ConvertTo-SecureString', '(?:(?<=String )|(?:-(?:AsPlainText|Force|String) ){1,3})(?!-)'),
  afterHint(['convertto-securestring'], `(?=["'])`, `${ECHOED}(?= ?\\| ?ConvertTo-SecureString)`),

  ...Object.entries(ARGUMENTS).map(([command, skipped]) =>
    after([`${command} `], `\\b${command} (?:\\S{1,200} ){${skipped}}(?![/-])`),
  ),
  inCommand(PASSWORD_TAKERS, afterHint([], ' (?![/\\\\-])')),
  inCommand(PAIR_TAKERS, afterHint([], `(?: |--from-literal=)["']?\\w[\\w.-]{0,60}=`)),
  // Any program that is given a user.
  afterHint(
    [' -p ', ' -ap ', ' -pw '],
    String.raw`(?: (?:-a?[uU]|--(?:[a-z]{1,10}-)?user(?:name)?)[ =][^\s:]{1,100}|\b(?:login|useradd|usermod))(?: [^\s;|&]{1,100}){0,6}? -(?:a?p|pw) `,
  ),
  afterHint([' using '], String.raw`\b(?:connect|attach) to \S{1,100} user \S{1,100} using `),
  afterHint([' --user'], String.raw` --user[ =]["']?[\w.@-]{1,100}:`, `[^\\s"']{1,200}`),
  // What is sent to a program that reads a secret, or to a file that is named for one.
  after(['chpasswd'], `\\becho ["']?[\\w-]{1,40}:`, /[^\n"'|]{1,200}?(?=["']? ?\| ?(?:sudo )?chpasswd)/.source),
  after(SECRET_READERS, ECHO, `(?!\\S{1,42}:\\[masked)${ECHOED}(?= ?\\|[^|\\n]{0,200}${READER})`),
  within(['<<'], HEREDOC, { mask: maskPrinted }),
  after(['<<<'], `${READER}[^\\n<|;&]{0,200}<<< ?`),
  afterHint(
    ['echo', 'printf'],
    ECHO,
    `${ECHOED}(?= ?>>? ?\\S{0,200}(?:pass|secret|token|key)(?![\\w-]{0,40}\\.(?!txt)\\w))`,
  ),
  afterHint(['base64'], `${ECHO}["']?[\\w.@-]{1,100}:`, /[^\s"'|]{1,200}(?=["']? ?\| ?base64)/.source),
];

export const maskArguments = ruleSet(programRules);
