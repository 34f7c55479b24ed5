import { byName } from '../options';
import type { Program } from '../reader';
import { WINDOWS_SHELLS } from '../windows/shells';
import { FILE_PROGRAMS } from './files';
import { FIND_PROGRAMS } from './find';
import { git } from './git';
import { INTERPRETERS } from './interpreters';
import { TEXT_PROGRAMS } from './text';
import { WRAPPERS } from './wrappers';

const PROGRAMS = byName<Program>({
  ...FILE_PROGRAMS,
  ...TEXT_PROGRAMS,
  ...FIND_PROGRAMS,
  ...WRAPPERS,
  ...INTERPRETERS,
  ...WINDOWS_SHELLS,
  git,
});

/** `python3.12` is `python`. */
export function programOf(name: string): Program | undefined {
  return PROGRAMS.get(name) ?? PROGRAMS.get(name.replace(/(?<=[a-z])\d[\d.]{0,8}$/, ''));
}
