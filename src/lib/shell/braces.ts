import { SOME } from './marks';

export const MAX_ALTERNATIVES = 1_024;

/** Every way to follow one of `heads` by one of `tails`, or nothing when there are too many. */
export function combine(heads: readonly string[], tails: readonly string[]): string[] | undefined {
  if (heads.length === 1 && tails.length === 1) return [`${heads[0]}${tails[0]}`];
  if (heads.length > 1 && tails.length > 1 && heads.length * tails.length > MAX_ALTERNATIVES) return undefined;
  return heads.flatMap((head) => tails.map((tail) => head + tail));
}

function range(body: string): string[] | undefined {
  const [, from, to] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?\d+)?$/i.exec(body) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const isNumeric = /\d/.test(from);
  const [first, last] = isNumeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const length = Math.abs(last - first) + 1;
  if (!(length <= MAX_ALTERNATIVES)) return [SOME];
  return Array.from({ length }, (_, index) => {
    const value = first + index * Math.sign(last - first);
    return isNumeric ? String(value).padStart(from[0] === '0' ? from.length : 0, '0') : String.fromCharCode(value);
  });
}

/** `a{b,c{1..2}}` gives `ab`, `ac1` and `ac2`. Nothing is returned past the limit. */
export function expandBraces(text: string): string[] | undefined {
  if (!text.includes('{')) return [text];
  const open: { before: string[]; choices: string[]; start: number }[] = [];
  let current: string[] | undefined = [''];
  for (const { 0: token, index } of text.matchAll(/[{},]|(?:\\.?|[^{},\\])+/gs)) {
    const group = open.at(-1);
    if (token === '{') {
      open.push({ before: current, choices: [], start: index + 1 });
      current = [''];
    } else if (group && token === ',') {
      if (group.choices.push(...current) > MAX_ALTERNATIVES) return undefined;
      current = [''];
    } else if (group && token === '}') {
      open.pop();
      const choices: string[] =
        group.choices.length > 0
          ? [...group.choices, ...current]
          : (range(text.slice(group.start, index)) ?? current.map((inner) => `{${inner}}`));
      current = combine(group.before, choices);
    } else current = combine(current, [token]);
    if (!current) return undefined;
  }
  return open.length > 0 ? [text] : current;
}
