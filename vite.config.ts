import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';

const root = import.meta.dirname;

/** Every `src/**\/NAME.entry.ts` is a program or a worker, built to `out/node/NAME.cjs`. */
const entries = Object.fromEntries(
  readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [basename(file, '.entry.ts'), join(root, 'src', file)]),
);

function nodeBundle(folder: string, input: Record<string, string>): EnvironmentOptions {
  const isOneFile = Object.keys(input).length === 1;
  return {
    consumer: 'server',
    // `module` first: jsonc-parser's main file is UMD, whose requires a bundler cannot follow.
    resolve: { noExternal: true, mainFields: ['module', 'main'] },
    build: {
      target: 'node18',
      outDir: resolve(root, 'out', folder),
      emptyOutDir: true,
      rolldownOptions: {
        input,
        external: ['electron'],
        output: {
          format: 'cjs',
          // Text that is all ASCII is read without being decoded. Names stay, for the stack traces in diagnostics.
          ...(isOneFile && { minify: { compress: true, mangle: false, codegen: { asciiOnly: true } } }),
          codeSplitting: !isOneFile,
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          // `import()` would start Node's ES module loader, which costs every run-once hook milliseconds.
          dynamicImportInCjs: false,
        },
      },
    },
  };
}

/** In a one-file bundle every import of a Node module runs at the top. This makes each wait for its first user. */
const lazyNodeModules: Plugin = {
  name: 'lazy-node-modules',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'once' || name === 'doctor',
  resolveId: (id, importer) => (id.startsWith('node:') && !importer?.startsWith('\0lazy:') ? `\0lazy:${id}.cjs` : null),
  load: (id) => (id.startsWith('\0lazy:') ? `module.exports = require(${JSON.stringify(id.slice(6, -4))});` : null),
};

/** Only a live engine loads this step. With the doctor and the file watcher it is a fifth of what a hook would read. */
const withoutLiveStep: Plugin = {
  name: 'without-live-step',
  applyToEnvironment: ({ name }) => name === 'once',
  load: (id) => (id.endsWith('/src/features/hooks/step.ts') ? 'export {};' : null),
};

export default defineConfig({
  root: join(root, 'renderer'),
  base: './',
  publicDir: false,
  logLevel: 'warn',
  resolve: { alias: [{ find: /^node-gyp-build$/, replacement: join(root, 'src/store/sqlite-binding.ts') }] },
  plugins: [react(), tailwindcss(), lazyNodeModules, withoutLiveStep],
  environments: {
    client: {
      build: {
        target: 'chrome114',
        outDir: resolve(root, 'out/renderer'),
        emptyOutDir: true,
        assetsInlineLimit: 0,
        rolldownOptions: { input: [join(root, 'renderer/index.html'), join(root, 'renderer/popup.html')] },
      },
    },
    node: nodeBundle('node', entries),
    // One file, since each further one costs a hook a third of a millisecond. Its modules still start on demand.
    once: nodeBundle('once', { engine: join(root, 'src/hosts/hook/once.ts') }),
    doctor: nodeBundle('doctor', { doctor: join(root, 'src/features/hooks/cli/doctor.ts') }),
    // A sandboxed preload cannot require shared chunks.
    preload: nodeBundle('preload', { preload: join(root, 'src/hosts/desktop/preload.ts') }),
  },
});
