// Secrets that are known by their exact value. They are held in this thread's memory, and nowhere else.
import { MASK } from './rule';

/** Past this many, the ones that were noted longest ago are dropped. */
export const MAX_KNOWN_SECRETS = 2_000;

/** The most recently noted last. A value stays when its file changes: an old key may still be valid. */
const known = new Set<string>();
let longestFirst: string[] = [];

const byLength = (values: Iterable<string>): string[] => [...values].sort((a, b) => b.length - a.length);

/** From now on, all masking on this thread takes these values out, whatever stands around them. */
export function noteSecrets(values: readonly string[]): void {
  if (values.length === 0) return;
  for (const value of values) {
    known.delete(value);
    known.add(value);
  }
  for (const value of known) if (known.size > MAX_KNOWN_SECRETS) known.delete(value);
  longestFirst = byLength(known);
}

export const knownSecrets = (): readonly string[] => longestFirst;

const without = (values: readonly string[], text: string): string =>
  values.reduce((rest, value) => (rest.includes(value) ? rest.replaceAll(value, MASK) : rest), text);

/** The longest go first, so that a value inside another leaves no part of that one behind. */
export const maskValues = (text: string, values: readonly string[]): string => without(byLength(values), text);

export const maskKnown = (text: string): string => without(longestFirst, text);
