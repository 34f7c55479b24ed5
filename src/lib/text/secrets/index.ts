import { truncate } from '../excerpt';
import { maskPrintedBy } from './commands';
import { maskInFormats } from './formats';
import { isPasswordLike } from './looks';
import { maskArguments } from './programs';
import { maskRandomWords, maskStrongPasswords } from './random';
import { MASK } from './rule';
import { maskPrivateKeys, maskVendorTokens } from './shapes';

export { maskYamlBlocks } from './yaml';
export { MASK, maskVendorTokens };

// biome-ignore lint/suspicious/noControlCharactersInRegex: these sequences start with the escape character
const COLOUR_OR_CURSOR_CODE = /\u001b\[[\d;?]{0,40}[A-Za-z]/g;
export const withoutColours = (text: string): string => text.replace(COLOUR_OR_CURSOR_CODE, '');

function maskByRules(text: string): string {
  const withoutShapes = maskVendorTokens(maskPrivateKeys(text));
  return maskStrongPasswords(maskRandomWords(maskArguments(maskInFormats(withoutShapes)), maskByRules));
}

const MAX_FOLLOWED_SECRETS = 20;

/** The first values that masking took out of a text, if they are distinct enough to be looked for elsewhere. */
function valuesMasked(text: string, masked: string): string[] {
  const [first = '', ...kept] = masked.split(MASK, MAX_FOLLOWED_SECRETS + 1);
  let start = first.length;
  const values = kept.map((next) => {
    const end = next === '' ? text.length : text.indexOf(next, start + 1);
    const value = end < 0 ? '' : text.slice(start, end);
    start = end + next.length;
    return value;
  });
  return values.filter(isPasswordLike);
}

export const secretsIn = (command: string): string[] => valuesMasked(command, maskByRules(command));

const without = (values: string[], text: string): string =>
  values.reduce((rest, value) => rest.replaceAll(value, MASK), text);

/** Replaces each secret with `[masked]`, wherever else it stands too, and leaves every other character as it is. */
export function maskSecrets(text: string): string {
  const byRules = maskByRules(text);
  const masked = byRules === text ? text : without(valuesMasked(text, byRules), byRules);
  if (!masked.includes('\u001b')) return masked;
  // A colour code between a name and its value hides both from the rules. The colours go only if one did.
  const plain = withoutColours(masked);
  const maskedPlain = maskByRules(plain);
  return maskedPlain === plain ? masked : maskedPlain;
}

/** Text is masked this far beyond a cut, so that no secret is cut out of recognition. It fits a large private key. */
export const MASKING_MARGIN = 8_000;

/** The masked start of a text, at a cost that does not depend on the rest. */
export function maskedStart(text: string, limit: number): string {
  const masked = maskSecrets(text.slice(0, limit + MASKING_MARGIN));
  // Masking shortens text, which could bring the margin's unchecked end into view.
  const isCut = text.length > limit + MASKING_MARGIN;
  return truncate(isCut ? `${masked.slice(0, -MASKING_MARGIN / 2)}…` : masked, limit);
}

/** Also masks what only the command shows to be a secret: one that it was given, or one that it is there to print. */
export function maskOutput(output: string, command: string): string {
  if (output === '') return output;
  const masked = without(secretsIn(command), maskSecrets(output));
  return maskPrintedBy(command, masked);
}

/** What names a field: its key, the `name` beside a `value`, or the option before an argument. */
function leadOf(holder: Record<string, unknown>, key: string): string {
  const before = Array.isArray(holder) ? holder[Number(key) - 1] : undefined;
  if (typeof before === 'string' && /^--?[\w-]{1,60}$/.test(before)) return `${before} `;
  const name = /^value$/i.test(key) ? (holder.name ?? holder.Name ?? holder.key ?? holder.Key) : key;
  return `${(typeof name === 'string' ? name : key).slice(-100).replace(/\W/g, '_')}=`;
}

/** JSON text of a value. Masking that text afterwards could break it, and would miss what its escapes hide. */
export function maskJson(value: unknown, indent?: number): string {
  function maskField(this: Record<string, unknown>, key: string, field: unknown): unknown {
    if (typeof field !== 'string' && !(typeof field === 'number' && /pass/i.test(key))) return field;
    const [text, lead] = [String(field), leadOf(this, key)];
    const masked = maskSecrets(text);
    const pair = `${lead}"${text.slice(0, 200).replace(/["\\\n]/g, '_')}"`;
    const maskedPair = maskSecrets(pair);
    if (masked === text) return maskedPair === pair ? field : MASK;
    return maskedPair === `${lead}"${MASK}"` ? MASK : masked;
  }
  return JSON.stringify(value, maskField, indent);
}
