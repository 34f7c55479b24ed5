// What a masking rule is, and where the value after a telling name ends.
export const MASK = '[masked]';

/**
 * A run-once hook pays for each pattern that it compiles, so a rule waits until the text holds one of its words.
 * Every pattern must stay linear: a run without a bound ends its match, whatever follows.
 */
export interface Rule {
  /** In lower case. */
  words: readonly string[];
  mask(text: string): string;
}

export function applyRules(rules: readonly Rule[], text: string, searched: string = text): string {
  const lower = searched.toLowerCase();
  let masked = text;
  for (const { words, mask } of rules) if (words.some((word) => lower.includes(word))) masked = mask(masked);
  return masked;
}

/** Characters of a class, and escapes between them. Written so that the matcher needs no stack for a long run. */
const run = (plain: string, escaped: string): string => `${plain}*(?:(?:${escaped})${plain}*){0,200}`;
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
  String.raw`\\"${OPENS}${run(/[^"\\\n]/.source, /\\[^"]|\n/.source)}\\"`,
  String.raw`\\"${OPENS}${run(/[^"\\\n]/.source, /\\[^"\n]/.source)}`,
  `"${OPENS}${run(/[^"\\\n]/.source, /\\[\s\S]|\n/.source)}"${CLOSES}`,
  `"${OPENS}${run(/[^"\\\n]/.source, /\\./.source)}(?:"${JOINED_STRINGS})?`,
  String.raw`\$?'${OPENS}${run(/[^'\n]/.source, String.raw`${APOSTROPHE}|\n`)}'${CLOSES}`,
  String.raw`\$?'${OPENS}${run(/[^'\n]/.source, APOSTROPHE)}(?:'${JOINED_STRINGS})?`,
  run(/[^\s"'`;&|<>()\\]/.source, /\\[^\n"'nrt]/.source),
].join('|');

/** Stands for a secret, such as `<your key>`, or is none at all. */
const PLACEHOLDER =
  /^(?:$|<[^<>]*>$|\{\{|\{[a-z_.]+\}$|\[masked\]$|your[_-][a-z_-]+$|[*.x]+$|\.[*+]\/|[~^]?\d{1,4}\.\d\d?\.\d\d?$|id=[\w-]+,(?:src|env)=|(?:process\.env|os\.environ|os\.getenv)\b)/i;
/** The value of a switch or a type, or a word of a usage text. */
const SETTING =
  /^(?:(?:true|false|null|none|nil|undefined|yes|no|on|off|(?:en|dis)abled|read|write|include|omit|same-origin|flag|option|string|str|[01])[,.]?|(?:token|password|key|secret)\])$/i;
const VARIABLE =
  /^(?:\$(?:[\d@]?$|\(|\{\{|\{#?\w+(?:\}$|:?[?+]|:?-\}|: ?-?\d(?::\d+)?\}$)|(?:env:)?[A-Za-z_]\w*(?:\/g?)?$)|`|%\w+%$)/;
const PATH =
  /^(?:(?:~|\.\.?|\$\{?(?:HOME|PWD)\}?)[\\/]|[A-Za-z]:\\|\/(?:home|Users|root|etc|run|var|tmp|opt|usr|mnt|srv|dev)\/|[\w./-]{1,200}\.(?:json|pem|key|txt|ya?ml|p12)$)/;

function maskValue(value: string): string {
  const [open = '', quote = ''] = /^\$?("""|'''|\\?["'])/.exec(value) ?? [];
  const close = value.length >= open.length + quote.length && /["']$/.test(value) ? quote : '';
  const inner = value.slice(open.length, value.length - close.length);
  // Without its pair, the quote may have closed an outer string, as in `grep "TOKEN="$NAME .`.
  const isVariable = !quote.startsWith("'") && VARIABLE.test(close ? inner : inner.replace(/ .*/s, ''));
  return isVariable || [PLACEHOLDER, SETTING, PATH].some((kind) => kind.test(inner)) ? value : open + MASK + close;
}

/** Masks the value that follows `lead`. */
export function after(words: string[], lead: string, value: string = VALUE, flags = 'gi'): Rule {
  let pattern: RegExp | undefined;
  const mask = (text: string, isInner = false): string => {
    pattern ??= new RegExp(`(${lead})(${value})`, flags);
    return text.replace(pattern, (_, kept: string, found: string) => {
      const masked = maskValue(found);
      // What is no secret may hold one: `TOKEN="$(login password=…)"`.
      return kept + (masked === found && !isInner ? mask(found, true) : masked);
    });
  };
  return { words, mask: (text) => mask(text) };
}

const REST_OF_COMMAND = run(
  /[^\n;|&"'\\]/.source,
  /"[^"\n]{0,500}"|'[^'\n]{0,500}'|"[^"]{0,500}"(?=\s|$)|'[^']{0,500}'(?=\s|$)|\\\r?\n|["'\\]/.source,
);

/** Masks the value of a short option that means a password only to these programs. */
export function optionOf(programs: string[], option: string, value: string = VALUE): Rule {
  const command = `\\b(?:${programs.join('|')})(?:dump|admin|sh|restore)? ${REST_OF_COMMAND}`;
  const { mask } = after(programs, `\\s(?:${option})`, value, 'g');
  return { words: programs, mask: (text) => text.replace(new RegExp(command, 'g'), mask) };
}
