import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openUi } from './browser';
import { createSandbox } from './sandbox';
import { startApp } from './served-app';
import { command, group, pretty } from './settings';

export const stops = (...texts) => ({ hooks: { Stop: texts.map((text) => group(command(text))) } });

/** The Hooks view of a project, in a browser. Of `files`, `user` is the user's settings. */
export async function openEditor(files, { params = {}, prepare = async (_sandbox) => {}, ...context } = {}) {
  const sandbox = createSandbox();
  for (const [name, content] of Object.entries(files)) {
    sandbox.write(
      name === 'user' ? sandbox.settingsFile : name,
      typeof content === 'string' ? content : pretty(content),
    );
  }
  await prepare(sandbox);
  const app = await startApp(sandbox);
  await app.call('app.addProject', { folder: sandbox.project });
  const page = await openUi(sandbox, app, {
    view: 'hooks',
    params: { project: sandbox.project, ...params },
    ...context,
  });
  const click = (name, role = 'button') =>
    page
      .getByRole(role, { name, exact: typeof name === 'string' })
      .last()
      .click();
  const confirm = async () => {
    await click('Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  };
  return {
    sandbox,
    app,
    page,
    click,
    confirm,
    see: (text) => page.getByText(text).first().waitFor(),
    fill: (label, value) => page.getByRole('textbox', { name: label, exact: true }).fill(value),
    tab: (name) => click(new RegExp(`^${name}`), 'radio'),
    menu: (name) => click('More actions').then(() => click(name, 'menuitem')),
    save: () => click('Review and save').then(confirm),
    user: () => sandbox.read(sandbox.settingsFile),
  };
}

/** All the unsaved edits that the engine has on disk. */
export function keptText(sandbox) {
  const folder = join(sandbox.data, 'drafts');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.map((name) => sandbox.read(join(folder, name))).join('');
}

export const asksBeforeClosing = (page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
