// What a masking rule is, and patterns for the value that follows a secret's name.
import { isPasswordLike, isVariable, mayBeSecret } from './looks';

export const MASK = '[masked]';

/** Words in lower case, or a tiny pattern for them. */
type Trigger = readonly string[] | RegExp;

/**
 * A rule runs only on text that holds its trigger, which spares most text most patterns.
 * Every pattern must take linear time: put an unbounded repeat only where nothing after it can fail to match.
 */
export interface Rule {
  trigger: Trigger;
  mask(text: string): string;
}

const holds = (text: string, trigger: Trigger): boolean =>
  trigger instanceof RegExp ? trigger.test(text) : trigger.some((word) => text.includes(word));

/** Joins rules into one masking function. Their triggers are looked for in `searched`. */
export function ruleSet(rules: Rule[]): (text: string, searched?: string) => string {
  return (text, searched = text) => {
    const lower = searched.toLowerCase();
    return rules.reduce((masked, rule) => (holds(lower, rule.trigger) ? rule.mask(masked) : masked), text);
  };
}

/** Characters of a class, and escapes between them. Written so that the matcher needs no stack for a long run. */
export const run = (plain: string, escaped: string): string => `${plain}*(?:(?:${escaped})${plain}*){0,200}`;
/** A quote before a blank closes an outer string, as in `grep "API_KEY=" .`. */
const OPENS = /(?![,;)]?(?:\s|$))/.source;
/** Only a quote that ends a word closes a string of several lines. Any other opens the next string. */
export const CLOSES = /(?=[\s,;)&|}\]]|$)/.source;
/** How a shell writes an apostrophe between single quotes. */
const APOSTROPHE = /'\\''|'"'"'/.source;
const JOINED_STRINGS = /(?:'[\w!][^'\s]{0,200}'|"\w[^"\s]{0,200}"){0,9}/.source;
/** A string in triple, escaped, double or single quotes, of several lines or else of one, or a bare word. */
export const VALUE = [
  /"""[\s\S]{0,4000}?"""|'''[\s\S]{0,4000}?'''/.source,
  String.raw`\\"${OPENS}${run(/[^"\\]/.source, /\\[^"]/.source)}\\"`,
  String.raw`\\"${OPENS}${run(/[^"\\\n]/.source, /\\[^"\n]/.source)}`,
  `"${OPENS}${run(/[^"\\]/.source, /\\[\s\S]/.source)}"${CLOSES}`,
  `"${OPENS}${run(/[^"\\\n]/.source, /\\./.source)}(?:"${JOINED_STRINGS})?`,
  String.raw`\$?'${OPENS}${run("[^']", APOSTROPHE)}'${CLOSES}`,
  String.raw`\$?'${OPENS}${run(/[^'\n]/.source, APOSTROPHE)}(?:'${JOINED_STRINGS})?`,
  run(/[^\s"'`;&|<>()\\]/.source, /\\[^\n"'nrt]/.source),
].join('|');

export const QUOTE = /(?:\\?["'])?/.source;
export const BLANKS = '[ \\t]{1,40}';
export const ANY_BLANKS = '[ \\t]{0,40}';
/** In prose and code, a bare word follows a colon all the time. A secret has some length, and a digit or a sign. */
export const UNLIKE_PROSE = /(?=[!#-&*-~]{6})(?=[^\s"'(]{0,80}[\d@#!%^*+/=])(?![\w.]{1,80}\()/.source;
/** A word in a sentence or in Markdown, without the full stop after it. */
export const WORD = /[!#-&(-_a-~]{0,200}[!#-&(+\-/-9<-Z^_a-~]/.source;

type Test = (value: string) => boolean;

/** Keeps the quotes. */
export function maskValue(value: string, isSecret: Test = mayBeSecret): string {
  const [open = '', quote = ''] = /^\$?("""|'''|\\?["'])/.exec(value) ?? [];
  const close = value.length >= open.length + quote.length && /["']$/.test(value) ? quote : '';
  const inner = value.slice(open.length, value.length - close.length);
  // Without its pair, the quote may have closed an outer string, as in `grep "TOKEN="$NAME .`.
  if (!quote.startsWith("'") && isVariable(close ? inner : inner.replace(/ .*/s, ''))) return value;
  return isSecret(inner) ? open + MASK + close : value;
}

/** Masks the value that follows `lead`. */
export function after(trigger: Trigger, lead: string, value: string = VALUE, flags = 'gi', isSecret?: Test): Rule {
  const pattern = new RegExp(`(${lead})(${value})`, flags);
  const mask = (text: string, isInner = false): string =>
    text.replace(pattern, (_, kept: string, found: string) => {
      const masked = maskValue(found, isSecret);
      // A value that is no secret itself may contain one: `TOKEN="$(login password=…)"`.
      return kept + (masked === found && !isInner ? mask(found, true) : masked);
    });
  return { trigger, mask: (text) => mask(text) };
}

/** For a lead that only hints at a secret. The value must look like one too. */
export const afterHint = (trigger: Trigger, lead: string, value: string = VALUE): Rule =>
  after(trigger, lead, value, 'gi', isPasswordLike);

/** For a secret that only the text behind it gives away. The value must look like one too. */
export const before = (trigger: Trigger, trail: string): Rule =>
  afterHint(trigger, String.raw`(?<![^\s"'\x60(=])`, String.raw`[^\s"'\x60(),=]{7,200}={0,2}(?=["'\x60]?${trail})`);

/** Applies a rule only to the parts that match `scope`. */
export function within(trigger: Trigger, scope: string, { mask }: Pick<Rule, 'mask'>): Rule {
  const pattern = new RegExp(scope, 'gi');
  return { trigger, mask: (text) => text.replace(pattern, (part) => mask(part)) };
}
