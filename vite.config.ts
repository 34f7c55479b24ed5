import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions } from 'vite';

const root = import.meta.dirname;

/** Every `src/**\/NAME.entry.ts` is a program or a worker, built to `out/node/NAME.cjs`. */
const entries = Object.fromEntries(
  readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [basename(file, '.entry.ts'), join(root, 'src', file)]),
);

function nodeBundle(folder: string, input: Record<string, string>): EnvironmentOptions {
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
        // So that importing a feature's index.ts loads only what is used of it.
        treeshake: { moduleSideEffects: (id) => (id.includes('/src/features/') ? false : undefined) },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          // `import()` would start Node's ES module loader, which takes milliseconds.
          dynamicImportInCjs: false,
        },
      },
    },
  };
}

export default defineConfig({
  root: join(root, 'renderer'),
  base: './',
  publicDir: false,
  logLevel: 'warn',
  resolve: { alias: [{ find: /^node-gyp-build$/, replacement: join(root, 'src/store/sqlite-binding.ts') }] },
  plugins: [react(), tailwindcss()],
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
    // A sandboxed preload cannot require shared chunks.
    preload: nodeBundle('preload', { preload: join(root, 'src/hosts/desktop/preload.ts') }),
  },
});
