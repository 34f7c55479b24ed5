import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { sandboxFlags } from '../../src/hosts/launch-flags';
import { ROOT } from './sandbox';

export const electronBinary = () => createRequire(import.meta.url)('electron');

/** Starts the real tray app and waits until its engine listens. Its pages are driven through the debugging port. */
export async function launchTray(sandbox, { args = ['--hidden'], env = {}, binary = undefined } = {}) {
  const flags = [...sandboxFlags(), '--remote-debugging-port=0', ...(binary ? [] : [ROOT]), ...args];
  const { child, output, done } = sandbox.start(binary ?? electronBinary(), flags, { env });
  sandbox.onCleanup(() => child.kill() && done);
  await expect.poll(() => output.stderr).toMatch(/DevTools listening on \S+\n/);
  await expect.poll(() => existsSync(join(sandbox.data, 'endpoint'))).toBe(true);
  const browser = await chromium.connectOverCDP(/listening on (\S+)/.exec(output.stderr)[1], { noDefaults: true });
  const pageOf = async (name) => {
    const find = () =>
      browser
        .contexts()[0]
        .pages()
        .find((page) => page.url().includes(name));
    await expect.poll(find).toBeDefined();
    find().setDefaultTimeout(15_000);
    await find().waitForLoadState();
    return find();
  };
  const popup = await pageOf('popup.html');
  const call = async (name, input?) => {
    const result = await popup.evaluate(([name, input]) => globalThis.hooktray.invoke(name, input), [name, input]);
    if (result.error) throw new Error(result.error.en);
    return result.value;
  };
  await call('app.info');
  return { child, output, done, popup, call, mainWindow: () => pageOf('index.html') };
}
