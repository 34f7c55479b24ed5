import { isLiteral } from '../../../lib/shell/marks';
import { baseName } from '../../../lib/shell/paths';
import type { Touch } from '../../../lib/shell/types';
import type { BuiltInId } from '../catalog';
import type { Match } from '../types';
import { isRecursive } from './deletes';
import { DISK_DEVICE, isDependencies, isEnvName, isPrivateKey, SYSTEM_FOLDER } from './names';

/** Behind ssh or in a container nothing can be looked up, and nothing is backed up. */
export function matchElsewhere(touch: Touch): Match[] {
  const { access, how, path, run } = touch;
  const match = (rule: BuiltInId): Match[] => [{ rule, matched: run.source, subject: run.source }];
  const name = baseName(path);
  // There is no telling whether a copy replaces a file.
  const mayBeNew = how === 'create' || touch.mayBeFolder || touch.from !== undefined;
  if (how !== 'permissions' && !mayBeNew && !/^(?:\/var)?\/tmp\//.test(path) && isLiteral(name)) {
    if (isEnvName(name)) return match(access === 'read' ? 'read-secrets' : 'env-files');
    if (access === 'read' && (isPrivateKey(name, () => undefined) || name === 'credentials'))
      return match('read-secrets');
  }
  if (access === 'write' && how !== 'permissions') return DISK_DEVICE.test(path) ? match('disks') : [];
  if (access === 'read' || how === 'move' || !isRecursive(touch)) return [];
  if (run.place === 'container') return access === 'delete' && touch.isVolume ? match('infrastructure') : [];
  if (access === 'write') return isLiteral(path) && SYSTEM_FOLDER.test(path) ? match('wipe') : [];
  if (/^(?:\/var)?\/tmp\/[^\uFDD0-\uFDD7]/.test(path) || isDependencies(name)) return [];
  return match('delete-outside');
}
