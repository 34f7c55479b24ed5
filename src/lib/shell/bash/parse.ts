import { type ParsedScript, parse } from 'unbash';

/** Common zsh syntax, and the bash that runs the same programs on the same files. */
const ZSH_FORMS: [RegExp, string][] = [
  // Process substitution into a file: =(sort a)
  [/(?<=\s)=\(/g, '<('],
  // foreach f (a b) … end
  [/\bforeach (\w+) \(([^()\n]*)\)/g, 'for $1 in $2; do'],
  [/(?<=[;\n][ \t]{0,40})end(?=\s*(?:$|[;|&\n]))/g, 'done'],
  // for f (a b) command
  [/\bfor (\w+) \(((?:[^()\n]|\([^()\n]*\))*)\);? *do\b/g, 'for $1 in $2; do'],
  [/\bfor (\w+) \(((?:[^()\n]|\([^()\n]*\))*)\) *(\{[^{}\n]*\}|[^;\n]+)/g, 'for $1 in $2; do $3; done'],
  // if [[ … ]] { … }
  [/\bif (\[\[[^\n]{1,200}?\]\]) \{([^{}]*?);? ?\}/g, 'if $1; then $2; fi'],
  // Glob qualifiers: *.ts(.N), build(/)
  [/(?<=[\w*?\]/.])\((?:#q)?[-./@*^:,+=[\]\w]{1,24}\)(?=$|[\s;|&)])/g, ''],
  // Groups inside a word: *.(js|ts), app/(auth)/page.tsx
  [/(?<=[/.])\(([\w.*-]+(?:\|[\w.*-]+)+)\)/g, '@($1)'],
  [/(?<=\/)\(([\w.-]+)\)/g, '\\($1\\)'],
  // Anonymous functions, always blocks, and a closing brace with no semicolon before it
  [/(?<=^|[;\n&|] ?)\(\) *\{/g, '{'],
  [/\} always \{/g, '}; {'],
  [/(?<=[^\s;&{]) \}(?=$|[\s;|&)])/g, '; }'],
];

/** Longer commands are generated files, not zsh one-liners. */
const MAX_ZSH_LENGTH = 10_000;

export interface ParsedShell {
  script: ParsedScript;
  /** The text that the tree's positions refer to. */
  text: string;
}

/** Parses bash, or else zsh. `script.errors` is set if it is neither. Nested scripts carry their own errors. */
export function parseShell(source: string): ParsedShell {
  // zsh's `>! file` parses as bash, but as a write to "!".
  const text = source.replaceAll('\r\n', '\n').replaceAll('>! ', '>| ');
  const script = parse(text);
  if (!script.errors || text.length > MAX_ZSH_LENGTH) return { script, text };
  const translated = ZSH_FORMS.reduce((result, [form, bash]) => result.replace(form, bash), text);
  const second = parse(translated);
  return second.errors ? { script, text } : { script: second, text: translated };
}
