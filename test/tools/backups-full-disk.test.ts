import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopBackgroundEngine } from '../../src/core/background-engine';
import { sessionOf, treeOf } from '../support/backups';
import { clientEnv, installedCommand } from '../support/hooks';
import { CLI, createSandbox } from '../support/sandbox';

/** Moves a folder of the sandbox onto a small tmpfs, in a mount namespace that ends with the test. Needs util-linux. */
async function onSmallDisk(sandbox, folder) {
  await stopBackgroundEngine(sandbox.data);
  const script =
    'cp -a "$1" "$1.copy" && mount -t tmpfs -o size=12m tmpfs "$1" && cp -a "$1.copy/." "$1" && echo ready && exec sleep 600';
  const { child, output } = sandbox.start('unshare', ['-rm', 'sh', '-c', script, 'sh', folder]);
  await expect.poll(() => output.stdout + output.stderr).toBe('ready\n');
  const inside = (path) => `/proc/${child.pid}/root${path}`;
  const stopEngine = () => stopBackgroundEngine(inside(sandbox.data));
  sandbox.onCleanup(stopEngine);
  const enter = ['-t', String(child.pid), '-U', '-m', '--preserve-credentials', 'env', '-C', sandbox.project];
  const run = (words, options) => sandbox.start('nsenter', [...enter, ...words], options).done;
  const send = async (payload) => {
    const { stdout } = await run(['sh', '-c', installedCommand(sandbox, payload.hook_event_name)], {
      input: JSON.stringify(payload),
      env: clientEnv(sandbox),
    });
    return stdout ? JSON.parse(stdout) : null;
  };
  const filler = inside(join(folder, 'filler'));
  return {
    claude: sessionOf(sandbox, send),
    cli: (...words) => run([process.execPath, CLI, ...words]),
    write: (path, content) => writeFileSync(inside(join(sandbox.project, path)), content),
    tree: () => treeOf(inside(sandbox.project), ['filler']),
    stopEngine,
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(13e6))).toThrow(/ENOSPC/),
    free: () => rmSync(filler),
  };
}

test("with the data folder's disk full, calls ask, an undo touches nothing, and no acknowledged version is lost", async () => {
  const sandbox = await createSandbox().install();
  sandbox.write('a.bin', randomBytes(500_000));
  const disk = await onSmallDisk(sandbox, sandbox.data);
  const first = disk.tree();
  await disk.claude.script('echo acknowledged > a.bin');
  // Room would come back later from the databases' journals, which this clears.
  await disk.stopEngine();
  for (const command of ['log', 'backups']) await disk.cli(command);

  disk.fill();
  sandbox.write('b.bin', randomBytes(500_000));
  for (const [tool, input] of [
    ['Write', { file_path: join(sandbox.project, 'b.bin') }],
    ['Bash', { command: 'make' }],
  ]) {
    expect((await disk.claude.start(tool, input)).reply.hookSpecificOutput).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('could not back up'),
    });
  }
  const whileFull = disk.tree();
  expect(await disk.cli('undo', '--yes')).toMatchObject({ code: 1 });
  expect(disk.tree()).toEqual(whileFull);

  disk.free();
  expect(await disk.cli('undo', '--yes')).toMatchObject({ code: 0 });
  expect(disk.tree()).toEqual({ ...whileFull, ...first });
});

test("with the project's disk full, a restore leaves each file whole, and works once there is room", async () => {
  const sandbox = await createSandbox().install();
  sandbox.write('a.bin', randomBytes(500_000));
  const disk = await onSmallDisk(sandbox, sandbox.project);
  const first = disk.tree();
  await disk.claude.run('Bash', { command: 'make' }, () => disk.write('a.bin', 'short'));
  const last = disk.tree();

  disk.fill();
  expect(await disk.cli('undo', '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Not restored: a\.bin: .*no space/),
  });
  expect(disk.tree()).toEqual(last);
  disk.free();
  expect(await disk.cli('undo', '--yes')).toMatchObject({ code: 0 });
  expect(disk.tree()).toEqual(first);
});
