import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/**
 * For the programs of systems that cannot run here: replaces PATH with ones that note their arguments and input,
 * and print a fixed text. Returns a function that lists the calls.
 */
export function fakePrograms(sandbox, outputs) {
  const log = join(sandbox.root, 'calls.jsonl');
  for (const [program, output] of Object.entries(outputs)) {
    const call = `{ program: ${JSON.stringify(program)}, args: process.argv.slice(2), input }`;
    const script = `#!${process.execPath}
      const fs = require('node:fs');
      const input = ${program === 'say'} ? '' : fs.readFileSync(0, 'utf8');
      fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(${call}) + '\\n');
      console.log(${JSON.stringify(output)});`;
    sandbox.write(join(sandbox.root, 'fake', program), script, { mode: 0o755 });
  }
  vi.stubEnv('PATH', join(sandbox.root, 'fake'));
  onTestFinished(() => vi.unstubAllEnvs());
  return () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
}
