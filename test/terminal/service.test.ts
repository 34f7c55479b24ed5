import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEndpoint } from '../../src/core/channel/endpoint';
import { CLI, createSandbox, ROOT } from '../support/sandbox';

test("the commands of the manual's systemd unit serve the UI, show its address, wipe it and stop", async () => {
  const sandbox = createSandbox();
  const manual = readFileSync(join(ROOT, 'docs/remote.md'), 'utf8').replaceAll('4870', '0');
  sandbox.write(join(sandbox.root, 'bin/hooktray'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"`, {
    mode: 0o755,
  });
  sandbox.write(join(sandbox.home, '.profile'), `PATH=${sandbox.root}/bin:$PATH`);
  const run = async (pattern) => {
    const { done } = sandbox.start('sh', ['-c', pattern.exec(manual)[1]], { env: { TMUX_TMPDIR: sandbox.root } });
    return (await done).stdout;
  };
  const screen = () => run(/^(tmux .*capture-pane -p)/m);
  const stop = () => run(/^ExecStop=(.*)/m);

  try {
    await run(/^ExecStart=(.*)/m);
    await expect.poll(screen).toMatch(/#token=/);
    const [address] = /http:\S+/.exec(await screen());
    await run(/`(tmux .*clear-history)`/);
    await expect.poll(screen).not.toMatch(/#token=/);
    expect((await fetch(address)).status).toBe(200);
  } finally {
    await stop();
  }
  await expect.poll(() => readEndpoint(sandbox.data)).toBeUndefined();
});
