import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const PACKAGE = '@photostructure/sqlite';

/**
 * The build puts this in place of node-gyp-build. SQLite's JavaScript is bundled, and would otherwise look for its
 * native half beside the bundle.
 */
export default function loadBinding(): unknown {
  const folders = createRequire(__filename).resolve.paths(PACKAGE) ?? [];
  const installed = folders.map((folder) => join(folder, PACKAGE)).find((folder) => existsSync(folder));
  if (!installed) throw new Error(`${PACKAGE} is not installed`);
  return require('node-gyp-build/node-gyp-build.js')(installed);
}
