import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { cmdArguments, systemProgram } from '../../lib/system/cmd-exe';
import type { RunResult } from '../../lib/system/run-program';
import type { Job } from './job';

/**
 * Deletes the copy even if Hooktray crashes. It reads the tool's process group, then an empty line once the tool has
 * ended. If its input closes before that line, it kills the tool first.
 */
const CLEANER =
  'trap "" HUP INT TERM; read -r group; read -r _ || [ -z "$group" ] || kill -9 "-$group"; rm -f -- "$COPY"';
/** Windows ends the tool together with Hooktray, so this only waits for its input to close. */
const WINDOWS_CLEANER = 'set /p _= & del /f /q "%COPY%"';

function startCleaner(copy: string, { env }: Job): ChildProcessByStdio<Writable, null, null> {
  const [program, args] =
    process.platform === 'win32'
      ? [systemProgram('cmd.exe'), cmdArguments(WINDOWS_CLEANER)]
      : ['/bin/sh', ['-c', CLEANER]];
  const cleaner = spawn(program, args, {
    env: { ...env, COPY: copy },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
    windowsVerbatimArguments: true,
  }).on('error', () => {});
  cleaner.stdin.on('error', () => {});
  return cleaner;
}

/**
 * For a tool that can only rewrite a file. The copy lies beside the file, where the same configuration applies, and
 * its new text stands for what the tool printed.
 */
export async function runOnCopy(job: Job, run: (onCopy: Job) => Promise<RunResult>): Promise<RunResult> {
  const prefix = `.hooktray-${randomBytes(4).toString('hex')}.`;
  const copy = join(dirname(job.file), prefix + basename(job.file));
  const cleaner = startCleaner(copy, job);
  try {
    await writeFile(copy, job.source, { flag: 'wx', mode: 0o600 });
    const onStart = (pid: number): unknown => process.platform === 'win32' || cleaner.stdin.write(`${pid}\n`);
    const ran = await run({ ...job, file: copy, onStart });
    const stderr = (ran.stderr.trim() || ran.stdout).replaceAll(prefix, '');
    return { ...ran, stderr, stdout: ran.code === 0 ? await readFile(copy, 'utf8') : '' };
  } finally {
    // On Windows, a virus scanner may still have it open.
    await rm(copy, { force: true, recursive: true, maxRetries: 3 }).finally(() => cleaner.stdin.end('\n'));
  }
}
