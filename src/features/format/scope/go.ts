import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUp } from '../../../lib/system/folders';
import type { Job } from '../job';
import { stepsTo } from './walk';

const NOT_A_PACKAGE = /^([._]|(testdata|vendor)$)/;

/** Whether `go fmt ./...` gets to the file from its module. Test data is often messy on purpose. */
export function goReaches({ file, root }: Job): boolean {
  const module = foldersUp(dirname(file), root).findLast((folder) => existsSync(join(folder, 'go.mod')));
  return !module || !stepsTo(file, module).some(({ path }) => NOT_A_PACKAGE.test(basename(path)));
}
