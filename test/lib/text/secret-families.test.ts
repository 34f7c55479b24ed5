import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../../src/lib/text/secrets';
import { masking } from '../../support/masking';
import { HARMLESS, WITH_SECRETS } from './secret-families';

describe.each(Object.entries(WITH_SECRETS))('%s', (_, samples) => {
  test.each(samples.map((sample) => [sample]))('no secret is left in %j', (sample) => {
    const { masked, left } = masking(sample);
    expect(left, masked).toEqual([]);
    expect(maskSecrets(masked)).toBe(masked);
  });
});

test.each(HARMLESS.map((sample) => [sample]))('%j stays as it is', (sample) => {
  const { masked, text } = masking(sample);
  expect(masked).toBe(text);
});
