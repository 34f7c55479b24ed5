import type { Code } from './hook-code';

/** An object as it is written in JSON, jq, Python or JavaScript. Only its outline is read. */
export interface WrittenObject {
  start: number;
  end: number;
  /** The value is a word if it is a plain string or `true`, and null if only running the code would tell. */
  fields: Map<string, string | WrittenObject | null>;
}

const QUOTE = String.raw`\\*["']`;
/** A key, the word after it if any, or a brace. A quote may be escaped for the shell or the string around it. */
const TOKEN = new RegExp(
  String.raw`(?<=[{,](?:\s|\\n){0,200})(?:${QUOTE})?(\w+)(?:${QUOTE})?\s*(?::\s*(?:${QUOTE}(\w+)${QUOTE}|([Tt]rue)\b)?|(?=[,}]))|(\.\.\.|\*\*)(?=\w)|[{}]`,
  'g',
);
/** Stands for the fields that come from another object. */
export const SPREAD = '...';

/** The objects that are not the value of another's field. Blocks of code come out as objects too. */
function objectsIn(text: string): WrittenObject[] {
  const [found, open]: [WrittenObject[], WrittenObject[]] = [[], []];
  let key = { name: '', end: -1 };
  for (const { 0: token, 1: name, 2: word, 3: flag, 4: spread, index } of text.matchAll(TOKEN)) {
    const around = open.at(-1);
    if (token === '{') {
      const object: WrittenObject = { start: index, end: text.length, fields: new Map() };
      if (key.end === index) around?.fields.set(key.name, object);
      else found.push(object);
      open.push(object);
    } else if (token === '}') {
      if (around) around.end = index + 1;
      open.pop();
    } else {
      key = { name: name ?? (spread && SPREAD) ?? '', end: index + token.length };
      if (!around?.fields.has(key.name)) around?.fields.set(key.name, word ?? flag?.toLowerCase() ?? null);
    }
  }
  return found;
}

const OPENS_STRING = String.raw`(?:f?(?:\\?["'\x60]){1,3}\s*)?`;
/** What comes just before a value that goes to standard output. */
const PRINTS: Record<Code['language'], string> = {
  shell: String.raw`(?:\b(?:echo|printf)(?: +-\w+| +['"]%s(?:\\n)?['"])* +|\bjq\b(?:[^\n|;]|\\\n){0,300}\s|\bcat *<<-? *['"]?\w+['"]?\s+)${OPENS_STRING}`,
  python: String.raw`(?:\b(?:print|stdout\.write)\(\s*(?:json\.dumps\(\s*)?|\bjson\.dump\(\s*)${OPENS_STRING}`,
  node: String.raw`\b(?:console\.log|stdout\.write)\(\s*(?:JSON\.stringify\(\s*)?${OPENS_STRING}`,
};
/** In the rest of its line: it goes to a file, another program or standard error. */
const GOES_ELSEWHERE: Record<Code['language'], RegExp> = {
  shell: /^[^\n;&]*?(?:(?<!2)>|\|(?!\|)(?! *jq\b))/,
  python: /^(?:[^\n;]*?\bfile *=(?! *sys\.stdout)|\s*, *(?!sys\.stdout|\w+ *=)\w)/,
  node: /(?!)/,
};
const REACH = 400;

/** The objects that the code prints, directly or through a variable. With `isLoose`, also through a function. */
export function printedObjects({ language, text }: Code, isLoose: boolean): WrittenObject[] {
  const prints = PRINTS[language];
  const directly = new RegExp(`${prints}$`);
  const printsSomething = language !== 'shell' && new RegExp(String.raw`${prints}\w`).test(text);
  const staysOnOutput = (end: number): boolean => !GOES_ELSEWHERE[language].test(text.slice(end, end + REACH));
  return objectsIn(text).filter(({ start, end, fields }) => {
    if (fields.size === 0) return false;
    const before = text.slice(Math.max(0, start - REACH), start);
    const name = /(\w+)(?:: *\w+)? *= *["']?$/.exec(before)?.[1];
    if (name) {
      const use = new RegExp(String.raw`${prints}\$?\{?${name}\b(?![.[])`).exec(text);
      return use !== null && staysOnOutput(use.index + use[0].length);
    }
    if (directly.test(before)) return staysOnOutput(end) && !/=["']?\$\([^\n)]*$/.test(before);
    return (
      isLoose &&
      printsSomething &&
      /(?:\breturn +|\b(?!\w*log)\w+\(\s*)$/i.test(before) &&
      !/(?:dumps|stringify)\(\s*$/.test(before)
    );
  });
}
