import { expect, test } from 'vitest';
import { readOutputFile } from '../../../src/agents/claude/outcomes';
import { outputEnd } from '../../../src/features/log/output';
import { createSandbox } from '../../support/sandbox';

test.each([900, 15_000])('a secret block of %i lines is masked although its name is cut off', (lines) => {
  const output = `token: |\n${'  plain words\n'.repeat(lines)}next: 1`;
  for (const text of [output, readOutputFile(createSandbox().write('output', output))]) {
    const kept = outputEnd(text, 'cat a');
    expect(kept).not.toContain('plain');
    expect(kept).toContain('next: 1');
  }
});
