import { expect, test } from 'vitest';
import { maskSecrets } from '../../../src/lib/text/secrets';
import { noise, PASSWORD } from '../../support/made-up-secrets';
import { HARMLESS, WITH_SECRETS } from './secret-samples';

const KEY = noise(40, 31);

test.each(WITH_SECRETS)('no secret is left in %j, and the lines around it stay', (sample) => {
  const text = sample.replaceAll('§', PASSWORD).replaceAll('¶', KEY);
  const masked = maskSecrets(`echo "before"\n${text}\necho "after" 'all'`);
  for (const secret of [PASSWORD, KEY]) expect(masked).not.toContain(secret.slice(-8));
  expect(masked).toMatch(/^echo "before"\n.*\necho "after" 'all'$/s);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each(HARMLESS)('%j stays as it is', (text) => {
  expect(maskSecrets(text)).toBe(text);
});
