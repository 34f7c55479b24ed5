// Secrets in YAML that end where the indentation does. Lines are walked, since a pattern would need a bound on their number.
import { NAME } from './names';
import { after, MASK } from './rule';

type Mask = (text: string) => string;

/** The end of the last line, from `start` on, that is indented beyond `column`. Blank lines do not end a block. */
function blockEnd(text: string, start: number, column: number): number {
  const [indentation, rest] = [/[ \t\r]*/y, /[^\r\n]*/y];
  let end = start;
  for (let at = start; at > 0 && at < text.length; at = text.indexOf('\n', at) + 1) {
    indentation.lastIndex = at;
    indentation.test(text);
    const first = indentation.lastIndex;
    if (first === text.length || text[first] === '\n') continue;
    if (first - at <= column) break;
    rest.lastIndex = first;
    rest.test(text);
    end = rest.lastIndex;
  }
  return end;
}

/** Masks what is nested under each secret key. `opening` matches from the key's colon to the end of its line. */
function maskNested(text: string, opening: RegExp, isSecret: (key: string) => boolean, mask: Mask): string {
  let [masked, done] = ['', 0];
  for (const { 0: found, index } of text.matchAll(opening)) {
    if (index < done) continue;
    const key = text.slice(text.lastIndexOf('\n', index) + 1, index);
    if (!isSecret(key.slice(-100))) continue;
    const start = index + found.length;
    const end = blockEnd(text, start, key.search(/[^ \t-]|$/));
    masked += text.slice(done, start) + mask(text.slice(start, end));
    done = end;
  }
  return masked + text.slice(done);
}

const BLOCK_OPENING = /: {1,40}(?:[!&]\S{1,60} ){0,2}[|>][+\d-]{0,2}[ \t]{0,40}(?:#.{0,200})?\r?\n/g;
const maskBlock: Mask = (block) => block.replace(/\S.*/s, MASK);

const secretKey = new RegExp(`${NAME}["']?$`, 'i');
const isNamed = (key: string): boolean => secretKey.test(key);

/** Masks each value after `|` or `>` whose key names a secret, however long it is. */
export const maskYamlBlocks: Mask = (text) => maskNested(text, BLOCK_OPENING, isNamed, maskBlock);

const EVERY_VALUE = after([], `[\\w"]: ?(?=[^\\s{|>])`);
const maskEveryValue: Mask = (data) => EVERY_VALUE.mask(maskNested(data, BLOCK_OPENING, () => true, maskBlock));

/** Every value of a Kubernetes Secret is one, whatever its name. */
export function maskSecretData(text: string): string {
  const isData = (key: string): boolean => /^ *(?:string)?data$/i.test(key);
  const inYaml = maskNested(text, /:\r?\n/g, isData, maskEveryValue);
  return inYaml.replace(/"(?:string)?data\\?": ?\{[^{}]+/gi, (data) => EVERY_VALUE.mask(data));
}
