// Whether a value could be a secret, judged by the value alone.

/** Stands for a secret, such as `<your key>`, or is none at all. */
const PLACEHOLDER =
  /^(?:$|<[^<>]*>$|\{\{|\{[a-z_.]+\}$|\[masked\]$|your[_-][a-z_-]+$|[*.x]+$|\.[*+]\/|[~^]?\d{1,4}\.\d\d?\.\d\d?$|id=[\w-]+,(?:src|env)=|(?:process\.env|os\.environ|os\.getenv)\b)/i;
/** The value of a switch or a type, or a word of a usage text. */
const SETTING =
  /^(?:(?:true|false|null|none|nil|undefined|yes|no|on|off|(?:en|dis)abled|read|write|include|omit|same-origin|flag|option|string|str|base64(?:url)?|[01])[,.]?|(?:token|password|key|secret)\])$/i;
/** A label or message about a secret, as in a file of translations, rather than a secret. */
const MESSAGE =
  /^(?=[A-Z][a-z]+(?: (?:[A-Za-z]+|\d\d?)[,.]?){1,20}$)(?:(?:\w+ ){0,2}(?:[Pp]assword|[Tt]oken|[Kk]ey)s? (?:must|should|cannot|do(?:es)? not|is (?:required|invalid|incorrect|too)|has expired)\b|(?:Please enter|Enter|Confirm|Forgot|Invalid|Incorrect) (?:\w+ ){0,2}(?:password|token|key)\b)/;
const VARIABLE =
  /^(?:\$(?:[\d@]?$|\(|\{\{|\{#?\w+(?:\}$|:?[?+]|:?-\}|: ?-?\d(?::\d+)?\}$)|(?:env:)?[A-Za-z_]\w*(?:\/g?)?$)|`|%\w+%$)/;
const PATH =
  /^(?:(?:~|\.\.?|\$\{?(?:HOME|PWD)\}?)[\\/]|[A-Za-z]:\\|\/(?:home|Users|root|etc|run|var|tmp|opt|usr|mnt|srv|dev|private)\/|[\w./-]{1,200}\.(?:json|pem|key|txt|ya?ml|p12)$)/;

export const isVariable = (value: string): boolean => VARIABLE.test(value);

/** False only for a value that is no secret even after a name such as `password`. */
export const mayBeSecret = (value: string): boolean =>
  ![PATH, PLACEHOLDER, SETTING].some((kind) => kind.test(value)) && !(value.includes(' ') && MESSAGE.test(value));

const isSpeakable = (letters: string): boolean =>
  /[aeiouy]/i.test(letters) && !/[^aeiouy]{5}|q[^ul]|[jz][^aeiouyzs]/i.test(letters);

/** The unpronounceable share of a word: most of a generated key, and little of `getUserToken2`. */
function noiseOf(word: string): number {
  const noise = word.replace(/[A-Z]?[a-z]{3,}|[A-Z]{5,}/g, (letters) => (isSpeakable(letters) ? '' : letters));
  return noise.replace(/[_./-]|(?<=\d\d)\d/g, '').length / word.length;
}

const FILE_OR_HOST = /\.[a-z][a-z\d]{0,5}$/;

export const isUuid = (word: string): boolean => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(word);

/** Generated from both letter cases, which a hash in hex, a UUID or a name is not. */
export function isRandom(word: string): boolean {
  const start = word.slice(0, 200);
  const caseChanges = start.match(/[a-z][^A-Za-z]*[A-Z]/g)?.length ?? 0;
  return caseChanges >= 2 && noiseOf(start) > (/\d/.test(start) ? 0.48 : 0.62) && !FILE_OR_HOST.test(word);
}

/** A generated key of any alphabet. It may as well be a hash or an id, so it takes a word beside it to tell. */
export function isKeyLike(word: string): boolean {
  if (word.length < 16 || !/[A-Z\d]/.test(word) || /[^!-~]|:\/\/|[<>{}[\]]/.test(word) || PATH.test(word)) return false;
  return (
    isRandom(word) || isUuid(word) || /^(?:[a-z]{1,12}[_-]){0,2}(?=[a-z]*\d+[a-z]+\d)[a-z\d]{20}[a-z\d]*$/i.test(word)
  );
}

/** Words with digits or signs that programs print all day. */
const EVERYDAY = new RegExp(
  [
    /^(?:[a-z]+|[A-Z]+|v?\d+[a-z]?)(?:[_./:@-]{1,2}(?:[a-z]+\d?|[A-Z]+\d?|v?\d+[a-z]?)){1,20}$/,
    /^\d{4}-\d\d-\d\d|^[\d.,:]+[A-Za-z%]{0,3}$|^-|:\/\/|^[\w.]+[(<[=]|^[\w.-]+(?:\/[\w.@-]+){0,20}\/[a-z_-]+$/,
    /^(?:[Ss][Hh][Aa]|[Aa][Ee][Ss]|argon|[Pp][Bb][Kk][Dd][Ff]|utf|[Ee]d|[Bb]ase|[Oo][Aa]uth|u?int|float)-?\d+[a-z\d-]{0,6}$/,
    /^[[(]|^r['"]|^\w+(?:\.[A-Za-z_]\w+)+\W?$|^[A-Za-z_]+\d+(?:[A-Z][a-z]+){2}|(?:md5|sha\d+|base64|pkcs\d+)\W?$/,
    FILE_OR_HOST,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Letters with digits or signs, as a person chooses them, or a generated key. */
export function isPasswordLike(word: string): boolean {
  if (isKeyLike(word)) return true;
  const isMixed = /^[!-~]{7,200}$/.test(word) && /[A-Za-z]/.test(word) && /\d|[!@#$%^&*]./.test(word);
  return isMixed && mayBeSecret(word) && !isVariable(word) && !EVERYDAY.test(word);
}

/** Has both letter cases, a digit and a symbol, so a weak hint nearby is enough to mask it. */
export const isStrongPassword = (word: string): boolean =>
  word.length <= 64 &&
  [/[a-z]/, /[A-Z]/, /\d/, /^[\w!@#$%^&*+-]*(?:[!@#$^&*]|%(?![\dA-F]{2}))[\w!@#$%^&*+-]*$/].every((kind) =>
    kind.test(word),
  ) &&
  isPasswordLike(word);
