// Commands that print a secret. Their output has no name beside it, so only the command tells.
import { isKeyLike, isPasswordLike, mayBeSecret } from './looks';
import { NAME, NAME_WORDS } from './names';
import { MASK } from './rule';

const MAX_READ_LENGTH = 10_000;

/** Commands that read a store of secrets, decrypt one or generate one. */
const STORES = [
  /auth[ :](?:token|secret)|print-\w+-token|get-(?:login-password|access-token|authorization-token)|(?:create|print) token|token create/i,
  /\bop (?:read|item get)|\b(?:go)?pass (?:show|\w+\/)|\b(?:bw|rbw|keyring) get|(?:lpass|keepassxc-cli) show|find-\w+-password|secret-tool lookup/i,
  /\bvault (?:kv get|read)|get-secret|with-decryption|secrets? (?:show|get|versions access)|get secrets? [^-]|keys list/i,
  /doppler secrets|--decrypt\b|\b(?:sops|gpg|age|kms|creds|vault) (?:-d|decrypt)|creds cat|ansible-vault view|--show-secrets|^mcp__\w*(?:secret|password|credential)/i,
  /initial-password|join-token|base64 .{0,20}<<< ?.?\$\w{0,40}(?:secret|token)|key:generate|\bselect .{0,200}(?:password|token|secret|api_?key)\b/i,
  /openssl rand|\bpwgen|\bwg gen|token_(?:hex|urlsafe)|randomBytes|\/dev\/u?random|generate_key|rails secret|credentials:show|application\.(?:credentials|secret)/i,
];
/** A query for what describes a secret, and for none of its data. */
const ASKS_FOR_METADATA =
  /jsonpath=["']?\{\.metadata\.(?:uid|name|namespace|resourceVersion|creationTimestamp)\}["']?(?:\s|$)/;
const SECRET_FILE = /\/secrets\/[\w-]+|[._-](?:pg)?pass|\.key|\.env(?:\.\w+)?(?= *\| *(?:cut|awk|sed))|[\\/]id_[a-z\d]+/
  .source;
const READER =
  /\b(?:printenv|cat|(?<![\w-])type|head|tail|sed|awk|grep|jq|yq|get-content|output|get|getenv|environ|env|query)\b/i;
const ECHO = /\b(?:echo|printf|write-\w+) /i;
/** After any other program in a pipe, the output is that program's. */
const LEAVES_OUTPUT = /(?<![2&])>|\| *(?! |base64|cut|jq|yq|tr|head|tail|awk|sed|grep|tee|xxd|cat|fold)/;

/** Parts of a command whose output is not shown: `$(…)`, except after `echo`, and the arguments of curl. */
const NOT_PRINTED = /(?<!echo "?)\$\([^()]{0,500}\)|\bcurl (?:\\\n|[^|;&\n]){1,1000}/g;

/** A command that holds none of these words is not examined further. */
const PRINTING_WORDS = [
  ...NAME_WORDS,
  'cred',
  'salt',
  'id_',
  'vault',
  '.env',
  'rand',
  'crypt',
  'sops',
  'gpg ',
  'age -',
  'op ',
  'bw ',
  'wg ',
];

function mayPrint(command: string): boolean {
  const lower = command.toLowerCase();
  return PRINTING_WORDS.some((word) => lower.includes(word));
}

const echoesSecret = new RegExp(
  String.raw`${ECHO.source}.{0,200}[$%]\{?(?:env:)?\w{0,60}(?:${NAME}|key|pass|pw)\b(?!:?[+?])`,
  'i',
);
const readsSecret = new RegExp(
  String.raw`${READER.source}.{0,200}(?:${NAME}|_key|${SECRET_FILE})(?:\.txt)?(?![\w./=-])(?<![$%]\{?[\w:]{1,80})`,
  'i',
);

function partPrintsSecret(part: string): boolean {
  if (!mayPrint(part) || ASKS_FOR_METADATA.test(part)) return false;
  const prints = (pattern: RegExp): boolean => {
    const at = part.search(pattern);
    return at >= 0 && !LEAVES_OUTPUT.test(part.slice(at));
  };
  return STORES.some(prints) || prints(echoesSecret) || prints(readsSecret);
}

function printsSecret(command: string): boolean {
  if (!mayPrint(command)) return false;
  const shown = command.slice(0, MAX_READ_LENGTH).replace(NOT_PRINTED, '');
  return shown.split(/&&|\|\||[;\n]/).some(partPrintsSecret);
}

/** Other commands may have printed too, so a word among others must look more like a secret than one on its own line. */
export function maskPrinted(output: string): string {
  return output.replace(/[^\r\n]+/g, (line) => {
    const word = line.trim().replace(/^"(.*)"$/, '$1');
    if (isPasswordLike(word) && !word.includes(' ')) return line.replace(word, MASK);
    const isSecret = (part: string): boolean =>
      isKeyLike(part) || (/[a-z]/.test(part) && /[A-Z]/.test(part) && isPasswordLike(part));
    return line.replace(/[^\s"',:=]+={0,2}(?=[\s"',]|$)|[^\s"',:=]+/g, (part) => (isSecret(part) ? MASK : part));
  });
}

/** One command that prints one word has printed the secret, however plain the word is. */
function isWholeAnswer(command: string, word: string): boolean {
  const isSingle = !/&&|\|\||[;\n]|\bgrep\b/.test(command.trim());
  return isSingle && /^\S{6,400}$/.test(word) && mayBeSecret(word) && !command.includes(word);
}

export function maskPrintedBy(command: string, output: string): string {
  if (!printsSecret(command)) return output;
  return isWholeAnswer(command, output.trim()) && !output.includes(MASK) ? MASK : maskPrinted(output);
}
