import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './sandbox';
import { electronBinary } from './tray-app';

/** Builds the Linux `dir` package from the Electron that the tests use, and moves it to `folder`. */
export function buildPackage(sandbox, folder) {
  const dist = dirname(electronBinary());
  const version = readFileSync(join(dist, 'version'), 'utf8').trim().replace(/^v/, '');
  const output = join(sandbox.root, 'release');
  const settings = [`-c.electronDist=${dist}`, `-c.electronVersion=${version}`, `-c.directories.output=${output}`];
  execFileSync(join(ROOT, 'node_modules/.bin/electron-builder'), ['--linux', 'dir', ...settings], {
    cwd: ROOT,
    env: sandbox.env,
  });
  renameSync(join(output, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`), folder);
  return { binary: join(folder, 'hooktray'), command: join(folder, 'resources/bin/hooktray') };
}
