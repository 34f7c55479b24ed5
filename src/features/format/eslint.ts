import { join } from 'node:path';
import { runProgram } from '../../lib/system/run-program';
import { failureOf, type Job, type Result } from './job';
import { nodeFor } from './node-packages';

interface Report {
  filePath: string;
  /** Present if anything was fixed. */
  output?: string;
}

/** A syntax error is left for the formatter to report. Exit code 1 only means that some findings have no fix. */
export async function fixWithEslint(jobs: readonly Job[]): Promise<Result[]> {
  const [first] = jobs;
  if (!first) return [];
  const { program, env } = nodeFor(first.env);
  const args = [
    join(first.program, 'bin', 'eslint.js'),
    '--fix-dry-run',
    '--format=json',
    ...jobs.map(({ file }) => file),
  ];
  const ran = await runProgram(program, args, { cwd: first.folder, env, timeoutMs: first.timeoutMs });
  // Plugins print warnings of their own before the report.
  const json = ran.stdout.split('\n').findLast((line) => line.startsWith('[{'));
  if (!json || (ran.code !== 0 && ran.code !== 1)) return jobs.map(() => failureOf(ran));
  const outputs = new Map((JSON.parse(json) as Report[]).map(({ filePath, output }) => [filePath, output]));
  return jobs.map(({ file, source }) => ({ text: outputs.get(file) ?? source }));
}
