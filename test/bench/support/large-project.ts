import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/sandbox';

export const SOURCE = readFileSync(join(ROOT, 'node_modules/axe-core/axe.js'), 'utf8');

export const pathOf = (at) =>
  `packages/p${Math.floor(at / 2000)}/m${Math.floor(at / 200) % 10}/d${Math.floor(at / 10) % 20}/f${at}.js`;

/** Ten files to a folder, each a different stretch of real source, 0.3 to 4 KB long. */
export function fill(project, files) {
  for (let at = 0; at < files; at++) {
    const file = join(project, pathOf(at));
    if (at % 10 === 0) mkdirSync(join(file, '..'), { recursive: true });
    const start = (at * 7919) % (SOURCE.length - 5000);
    writeFileSync(file, `// ${at}\n${SOURCE.slice(start, start + 300 + ((at * 613) % 3700))}`);
  }
}
