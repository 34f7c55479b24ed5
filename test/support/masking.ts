import { maskOutput, maskSecrets } from '../../src/lib/text/secrets';
import { withSecrets } from './made-up-secrets';

/** Masks a text, or a command and its output. A secret counts as left if its first or last eight characters are. */
export function masking(sample) {
  const parts = [sample].flat().map(withSecrets);
  const [command, output] = parts.map(({ text }) => text);
  const masked = [maskSecrets(command), ...(output === undefined ? [] : [maskOutput(output, command)])].join('\n');
  const isLeft = (secret) => masked.includes(secret.slice(0, 8)) || masked.includes(secret.slice(-8));
  return {
    masked,
    text: parts.map(({ text }) => text).join('\n'),
    left: parts.flatMap(({ secrets }) => secrets).filter(isLeft),
  };
}
